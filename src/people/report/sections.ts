/** The sections of the report. */
import type { ExportLine } from '../../contract/compliance/export.js';
import { THE_USER } from '../../domain/facts.js';
import { html, type Html } from '../../platform/html.js';
import { distinct, groupBy, itemAt } from '../../platform/lists.js';
import type { Json } from '../../platform/json.js';
import { DAY } from '../../platform/time.js';
import { valueKeyOf } from '../ownership.js';
import type { Report } from './gather.js';
import { note, section, table, type Cell } from './tables.js';
import { agentName, capitalised, dayOf, SPEAKERS, timeOf, typeName, type ShowText } from './wording.js';

type Line<Type extends ExportLine['type']> = Extract<ExportLine, { type: Type }>;

function linesOf<Type extends ExportLine['type']>({ lines }: Report, type: Type): Line<Type>[] {
  return lines.filter((line): line is Line<Type> => line.type === type);
}

/** `state` is not "live" where a hold or a restriction keeps a record. The report does not say which. */
function keptUntil({ state, expiresAt }: { state: string; expiresAt: string | null }): string {
  if (state !== 'live') return 'No longer used, but not yet removed';
  return expiresAt === null ? 'Until it changes or is deleted' : dayOf(expiresAt);
}

function sharedWith({ team }: { team?: string | undefined }): Html {
  return html`${team !== undefined && note(`Shared within the team "${team}"`)}`;
}

export function identifiers({ own }: Report): Html {
  const rows = [...groupBy(own, valueKeyOf).values()].map((spellings) => [
    capitalised(typeName(itemAt(spellings, 0).token.type)),
    html`<span class="text" dir="auto">${spellings.map(({ spelling }) => spelling).join('; ')}</span>`,
  ]);
  return section(
    'Your identifiers',
    'You gave these as your own, or your request named them.',
    ['Kind', 'As it was written'],
    rows,
  );
}

const FACT_STATUSES: Partial<Record<Line<'fact'>['status'], string>> = {
  superseded: 'No longer true',
  retracted: 'Withdrawn as wrong',
  proposed: 'Suggested, and not accepted yet',
  scheduled: 'Not true yet',
};

export function facts(report: Report, show: ShowText): Html {
  const rows = linesOf(report, 'fact').map((fact) => {
    const said = distinct(fact.sources.map(({ at }) => dayOf(at))).join(', ');
    const [status, until] = [
      FACT_STATUSES[fact.status],
      fact.validUntil === null ? '' : ` to ${dayOf(fact.validUntil)}`,
    ];
    return [
      html`${fact.subject !== THE_USER && html`${show(capitalised(fact.subject))}: `}${show(capitalised(fact.predicate).replace(/(?<!\[[A-Z_]*)_/g, ' '))}`,
      html`${show(fact.value)}${status && note(status)}${fact.retraction && note(show(fact.retraction.reason))}${sharedWith(fact)}`,
      `From ${dayOf(fact.validFrom)}${until}`,
      said === '' ? `Entered by ${agentName(fact.agent)}` : `What was said on ${said}`,
      keptUntil(fact),
    ];
  });
  const intro = 'These were drawn from your conversations, or entered by one of our systems.';
  return section(
    'What we have noted about you',
    intro,
    ['About', 'Noted', 'When', 'Source', 'Kept until'],
    rows,
  );
}

function sourceOf(memory: Line<'memory'>, show: ShowText): Html {
  const { kind, role, name, agent, team } = memory;
  if (kind === 'summary' || kind === 'insight') return html`A summary, made automatically`;
  // A team's record about the person is written by an agent, whatever its role says.
  if (kind !== 'message' || team !== undefined) return html`Written by ${agentName(agent)}`;
  return html`${name === null ? SPEAKERS[role] : show(name)}${note(`Stored by ${agentName(agent)}`)}`;
}

/** One line for each field, with no JSON punctuation. */
function fieldsIn(value: Json, path: readonly string[] = []): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsIn(item, path));
  if (typeof value !== 'object' || value === null) return [`${path.join(', ')}: ${value}`];
  return Object.entries(value).flatMap(([key, inner]) => fieldsIn(inner, [...path, key]));
}

function contentOf(memory: Line<'memory'>, show: ShowText): Html {
  const { title, text, tags, metadata } = memory;
  const details = [...(tags.length > 0 ? [`Tags: ${tags.join(', ')}`] : []), ...fieldsIn(metadata)];
  return html`${title !== undefined && html`<div><b>${show(title)}</b></div>`}${show(text)}${details.map((line) => note(show(line)))}${sharedWith(memory)}`;
}

/** A session's own id is not shown, because it is not masked and may name somebody. */
export function memories(report: Report, show: ShowText): Html {
  const all = linesOf(report, 'memory').toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const tables = [...groupBy(all, ({ sessionId }) => sessionId)].map(([sessionId, own]) => {
    const rows = own.map((memory) => [
      timeOf(memory.at),
      sourceOf(memory, show),
      contentOf(memory, show),
      keptUntil(memory),
    ]);
    const title =
      sessionId === null ? 'Outside any one conversation' : `Conversation of ${dayOf(itemAt(own, 0).at)}`;
    return html`<h3>${title}</h3>
      ${table(['When', 'From', 'Text', 'Kept until'], rows)}`;
  });
  return html`${
    all.length > 0 &&
    html`<h2>Messages and notes</h2>
      ${tables}`
  }`;
}

export function work(report: Report, show: ShowText): Html {
  const lines = (texts: readonly (string | null | undefined)[]): Html =>
    show(texts.filter(Boolean).join('\n'));
  const rows: Cell[][] = [
    ...linesOf(report, 'task').map((task) => [
      timeOf(task.updatedAt),
      html`A task of ${agentName(task.owner)} (${task.status})${sharedWith(task)}`,
      lines([
        task.goal,
        ...task.completedSteps.map((step) => `Done: ${step}`),
        task.currentStep && `Current step: ${task.currentStep}`,
        task.approval && `Approval (${task.approval.status}): ${task.approval.description}`,
        ...task.effects.map(({ result }) => result && `Result: ${result}`),
        ...fieldsIn(task.state),
      ]),
      keptUntil({ ...task, state: task.recordState }),
    ]),
    ...linesOf(report, 'relay').map((relay) => [
      timeOf(relay.createdAt),
      `A conversation passed from ${agentName(relay.from)} to ${agentName(relay.to)}`,
      lines([relay.topic, relay.note]),
      keptUntil(relay),
    ]),
    ...linesOf(report, 'decision').map(({ at, agent, mode, used, state }) => [
      timeOf(at),
      `${capitalised(agentName(agent))} ${mode === 'acted' ? 'acted' : 'gave advice'}`,
      `It relied on ${used.length} of these records.`,
      state === 'live' ? 'See "How long we keep it"' : keptUntil({ state, expiresAt: null }),
    ]),
    ...linesOf(report, 'digest').map(({ text, state }) => [
      '',
      'A summary of a long conversation',
      show(text),
      state === 'live' ? 'As long as its messages' : keptUntil({ state, expiresAt: null }),
    ]),
  ];
  return section(
    'Work that was done for you',
    'Our assistants keep track of their work.',
    ['When', 'What', 'Details', 'Kept until'],
    rows,
  );
}

export function disclosures({ disclosures: entries }: Report): Html {
  const groups = groupBy(entries, ({ at, agent, action }) => `${dayOf(at)} ${action} ${agent}`);
  const rows = [...groups.values()].map((same) => {
    const { at, agent, action } = itemAt(same, 0);
    const what =
      action === 'export'
        ? 'Made a copy of your data, such as this report'
        : 'Saw identifiers in your records';
    return [dayOf(at), capitalised(agentName(agent)), what, same.length];
  });
  const intro =
    'Names, addresses and other identifiers are normally hidden, even from our assistants. These staff and systems had them shown.';
  return section('Who has seen your identifiers', intro, ['Day', 'Who', 'What', 'Times'], rows);
}

export function retention({ lifetimes }: Report): Html {
  const kinds = [
    ['Small talk', lifetimes.transient],
    ['Ordinary messages, and summaries', lifetimes.episode],
    ['Transactions, decisions and documents', lifetimes.decision],
    ['A noted fact, once it is no longer true', lifetimes.fact],
    ['A task, after its last change', lifetimes.task],
    ['The log of who used your data, which has none of its content', lifetimes.audit],
  ] as const;
  const rows = kinds.map(([kind, ms]) => [
    kind,
    `${Number((ms / DAY).toFixed(2))} ${ms === DAY ? 'day' : 'days'}`,
  ]);
  return section(
    'How long we keep it',
    'These are the usual periods. A date above takes precedence.',
    ['What', 'For'],
    rows,
  );
}
