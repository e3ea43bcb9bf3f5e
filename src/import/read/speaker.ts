/** Who spoke. Facts are extracted from the user's messages, so a row that leaves this in doubt is rejected. */
import { roleNamed } from '../../chat/field-names.js';
import type { Role } from '../../domain/roles.js';
import { invalidField } from '../../platform/errors.js';
import { flagFrom, isBlank, roleOf, type Fields } from './fields.js';
import { plainName } from './table.js';

interface Speaker {
  /** Undefined if the row names no role. */
  role: Role | undefined;
  name: unknown;
}

const UNKNOWN_ROLE = 'must be user, assistant, system or tool, or a usual word for one';
/** "Agent", "operator" and "support" may be people, or a sender's name, so they contradict no other field. */
const MACHINES = new Set(['assistant', 'ai', 'bot', 'chatbot', 'gpt']);
/** How programs write an empty cell. */
const NO_VALUE = /^(?:null|none|nil|nan|n\/?a|undefined|false|0|-|\\N)$/i;
const SLACK_BOT_ID = /^B[A-Z\d]+$/;

export function speakerOf(fields: Fields, isMem0: boolean): Speaker {
  const { speaker, roleType } = fields;
  const name = [fields.name, roleOf(speaker) ? undefined : speaker].find((value) => !isBlank(value));

  // Beside Zep's `role_type`, `role` is free text, and usually the speaker's name.
  const stated = roleOf(roleType);
  if (stated) {
    checkAgreement(stated === 'user' ? 'role_type' : undefined, botMarkOf(fields, true));
    return {
      role: stated,
      name: name ?? (roleOf(fields.role) || isBlank(fields.role) ? undefined : fields.role),
    };
  }

  const role = roleWrittenIn(fields, isMem0);
  const words = Object.entries({
    role: fields.role,
    sender_type: fields.senderType,
    sender: speaker,
    type: fields.type,
  });
  const botMark = botMarkOf(fields, role !== undefined);
  checkAgreement(
    words.find(([, word]) => roleOf(word) === 'user')?.[0],
    botMark ?? words.find(([, word]) => typeof word === 'string' && MACHINES.has(plainName(word)))?.[0],
  );
  if (role) return { role, name };
  if (botMark && !isMem0) return { role: 'assistant', name };
  if (!isBlank(roleType) && roleType !== 'norole') throw invalidField('role_type', UNKNOWN_ROLE);
  return { role, name };
}

function roleWrittenIn(fields: Fields, isMem0: boolean): Role | undefined {
  const field = (['role', 'senderType'] as const).find((name) => name in fields);
  if (field && !(isMem0 && isBlank(fields[field]))) {
    const role = roleOf(fields[field]);
    if (role) return role;
    // A bot's row may have its name as its role, or an empty cell.
    if (!botMarkOf(fields, true)) throw invalidField('role', UNKNOWN_ROLE);
  }
  return roleOf(fields.speaker) ?? roleOf(fields.type) ?? roleNamed(fields.type);
}

/**
 * The field that marks the row as a bot's, if one does. A table with roles may have a `bot_id` in every row, to say which
 * bot the chat was with. So beside a role, only an id of Slack's form counts.
 */
function botMarkOf({ botId, isBot, subtype }: Fields, hasRole: boolean): string | undefined {
  if (subtype === 'bot_message') return 'subtype';
  if (flagFrom(isBot) === true || isBot === 1) return 'is_bot';
  const id = typeof botId === 'string' || typeof botId === 'number' ? String(botId).trim() : '';
  return (hasRole ? SLACK_BOT_ID.test(id) : id !== '' && !NO_VALUE.test(id)) ? 'bot_id' : undefined;
}

function checkAgreement(userField: string | undefined, botField: string | undefined): void {
  if (userField !== undefined && botField !== undefined)
    throw invalidField(
      'role',
      `the fields disagree on who spoke: ${userField} names the user, and ${botField} names a bot. Correct one of them`,
    );
}
