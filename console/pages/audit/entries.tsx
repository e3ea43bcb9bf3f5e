import type { VNode } from 'preact';
import type { AuditEntry } from '../../../src/contract/compliance/audit.js';
import { Details, Table } from '../../parts/display.js';
import { Time } from '../../parts/time.js';
import { ACTIONS, counted } from '../../parts/words.js';

export function Entries({ entries }: { entries: readonly AuditEntry[] }): VNode {
  return (
    <Table
      label="Audit entries"
      rows={entries}
      columns={{
        'No.': ({ seq }) => seq,
        Time: ({ at }) => <Time at={at} to="second" />,
        Who: ({ agent }) => agent,
        What: ({ action, ids }) =>
          action === 'reveal' && ids.length === 0 ? 'Asked for real values, and got none' : ACTIONS[action],
        Details: ({ action, ids, space, credential, traceId, hash }) => (
          <details>
            <summary>{ids.length === 0 ? 'Details' : counted(ids.length, 'item')}</summary>
            <Details
              items={{
                Action: <code>{action}</code>,
                Ids: <code>{ids.join(' ') || 'none'}</code>,
                Ref: <code>{space ?? 'none'}</code>,
                Key: <code>{credential}</code>,
                Trace: (
                  <a href={`#/traces/${traceId}`}>
                    <code>{traceId}</code>
                  </a>
                ),
                Hash: <code>{hash}</code>,
              }}
            />
          </details>
        ),
      }}
    />
  );
}
