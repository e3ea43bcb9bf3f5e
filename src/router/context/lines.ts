/** Formats records for a context. All stored text is quoted, so that it cannot pose as a label. */
import type { Fact } from '../../contract/facts.js';
import type { Memory } from '../../contract/memories.js';
import type { Task } from '../../contract/tasks.js';
import { THE_TEAM, THE_USER } from '../../domain/facts.js';

export type DayOf = (time: string) => string;

export function quoted(text: string): string {
  return `"${text.replaceAll('"', "'")}"`;
}

/** The text before a fact's value, and the text after it. */
export function factFrame(
  { subject, predicate, validFrom, validUntil, status }: Fact,
  dayOf: DayOf,
): [string, string] {
  const period =
    validUntil === null ? `since ${dayOf(validFrom)}` : `${dayOf(validFrom)} to ${dayOf(validUntil)}`;
  const doubt = status === 'disputed' ? 'DISPUTED, another agent says otherwise: ' : '';
  const who = subject === THE_USER || subject === THE_TEAM ? subject : quoted(subject);
  return [
    `${doubt}${who} ${/^[\p{L}\p{N}_]+$/u.test(predicate) ? predicate : quoted(predicate)}: `,
    ` (${period})`,
  ];
}

/**
 * Names a memory's speaker or its kind. The role comes first, so that a speaker's name cannot pose as a role.
 */
export function memoryLabel(
  { name, role, kind, team, title, version, document }: Memory,
  dayOf: DayOf,
): string {
  const isSpeech = kind === 'message' && (team === undefined || name !== null);
  const label = [
    isSpeech ? role : kind,
    isSpeech && name !== null && quoted(name),
    title !== undefined && quoted(title),
    document
      ? `(document version ${quoted(document.version)}, checked ${dayOf(document.checkedAt)})`
      : version !== undefined && `(version ${version})`,
  ];
  return label.filter(Boolean).join(' ');
}

/** Says whose a record is, if it is private or the recall includes a team. Empty otherwise. */
export function originOf(item: Fact | Memory, withTeam: boolean): string {
  const { team, agent, aboutUser } = item;
  const about = aboutUser === undefined ? '' : `, about ${aboutUser === 'this' ? 'this' : 'another'} user`;
  const marks = [
    withTeam && `${team === undefined ? "the user's" : `team ${team}`}, by ${agent}${about}`,
    item.private && 'private to you',
  ].filter(Boolean);
  return marks.length > 0 ? `(${marks.join(', ')}) ` : '';
}

export function taskDetails({ status, owner, currentStep, completedSteps, approval, effects }: Task): string {
  const details = [
    `${status}, owned by ${owner}`,
    currentStep !== null && `now at ${quoted(currentStep)}`,
    ...effects.map((effect) => `effect ${quoted(effect.key)} ${effect.status}`),
    approval && `approval ${quoted(approval.description)} ${approval.status}`,
    completedSteps.length > 0 && `done: ${completedSteps.map(quoted).join(', ')}`,
  ];
  return details.filter(Boolean).join('; ');
}
