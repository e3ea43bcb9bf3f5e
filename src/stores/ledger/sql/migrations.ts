import { sql, type SqlBool } from 'kysely';
import type { Migration } from '../../sql/durable.js';
import { createTables } from '../../sql/tables.js';

const first: Migration = (schema) =>
  createTables(schema, {
    spaces: {
      columns: {
        id: 'text',
        tenant: 'text',
        lookup: 'text',
        team: 'text?',
        fenced: 'int',
        held: 'int',
        version: 'int',
        vault_version: 'int',
        episodes: 'int',
        episodes_since: 'int?',
      },
      primaryKey: ['id'],
      indexes: [
        { on: ['tenant', 'lookup'], unique: true },
        { on: ['tenant', 'team'], where: 'team is not null' },
        { on: ['tenant', 'episodes_since'], where: 'episodes_since is not null' },
      ],
    },
    records: {
      columns: {
        space: 'text',
        id: 'text',
        owner: 'text',
        seq: 'int',
        version: 'int',
        kind: 'text',
        status: 'text',
        retention: 'text',
        at: 'int',
        created_at: 'int',
        expires_at: 'int?',
        explicit_expiry: 'int',
        deleted_at: 'int?',
        due_at: 'int?',
        private: 'int',
        session: 'text?',
        agent: 'text',
        labels: 'text',
        source_key: 'text?',
        value_ids: 'text',
        vector_ids: 'text',
        sources: 'text',
        merged_into: 'text?',
        subject: 'text?',
        predicate: 'text?',
        object: 'text?',
        valid_from: 'int?',
        valid_until: 'int?',
        body: 'bytes',
      },
      primaryKey: ['space', 'id'],
      indexes: [
        { on: ['space', 'seq'] },
        { on: ['space', 'kind', 'seq'], where: "kind <> 'message'" },
        { on: ['owner', 'space', 'seq'], where: 'owner <> space' },
        { on: ['space', 'version'] },
        { on: ['space', 'session', 'seq'], where: 'session is not null' },
        { on: ['space', 'source_key'], unique: true, where: 'source_key is not null' },
        { on: ['space', 'subject', 'predicate'], where: 'subject is not null' },
        { on: ['due_at'], where: 'due_at is not null' },
      ],
    },
    links: {
      columns: { space: 'text', target: 'text', record: 'text' },
      primaryKey: ['space', 'target', 'record'],
      // The index includes `target`. Without that column, SQLite prefers to scan the space's part of the primary
      // key.
      indexes: [{ on: ['space', 'record', 'target'] }],
    },
    vault: {
      columns: {
        space: 'text',
        id: 'text',
        version: 'int',
        token: 'bytes',
        value: 'bytes?',
        held_until: 'int?',
      },
      primaryKey: ['space', 'id'],
      indexes: [{ on: ['space', 'version'] }, { on: ['held_until'], where: 'held_until is not null' }],
    },
    outbox: {
      columns: {
        id: 'text',
        space: 'text',
        record: 'text',
        target: 'text',
        free_at: 'int',
        leased: 'int',
        late: 'int',
      },
      primaryKey: ['id'],
      indexes: [{ on: ['space', 'record'] }, { on: ['space', 'target'] }, { on: ['target', 'free_at'] }],
    },
    tombstones: {
      columns: { space: 'text', id: 'text', version: 'int', vector_ids: 'text', due_at: 'int' },
      primaryKey: ['space', 'id'],
      indexes: [{ on: ['space', 'version'] }, { on: ['due_at'] }],
    },
    erasures: {
      columns: {
        id: 'text',
        tenant: 'text',
        scope: 'text',
        parent: 'text?',
        space: 'text?',
        requested_at: 'int',
        completed_at: 'int?',
        request: 'bytes',
        found: 'text',
        receipt: 'bytes?',
      },
      primaryKey: ['id'],
      indexes: [
        { on: ['space'], unique: true },
        { on: ['scope', 'id'], where: 'completed_at is null' },
        { on: ['tenant', 'requested_at'], where: 'completed_at is null' },
        { on: ['tenant', 'requested_at', 'id'], where: 'parent is null' },
        { on: ['parent', 'id'], where: 'parent is not null' },
      ],
    },
    bars: {
      columns: { tenant: 'text', lookup: 'text', until: 'int?', seq: 'int' },
      primaryKey: ['tenant', 'lookup'],
      indexes: [{ on: ['until'] }],
    },
    sessions: {
      columns: { space: 'text', session: 'text', ended_at: 'int?' },
      primaryKey: ['space', 'session'],
    },
    requests: {
      columns: {
        key: 'text',
        space: 'text?',
        fingerprint: 'text?',
        ids: 'text',
        at: 'int',
        expires_at: 'int',
      },
      primaryKey: ['key'],
      indexes: [{ on: ['space'] }, { on: ['expires_at'] }],
    },
    audit: {
      columns: {
        tenant: 'text',
        seq: 'int',
        at: 'int',
        action: 'text',
        agent: 'text',
        credential: 'text',
        space: 'text?',
        ids: 'text',
        trace_id: 'text',
        hash: 'text',
      },
      primaryKey: ['tenant', 'seq'],
      indexes: [{ on: ['space', 'seq'] }, { on: ['trace_id'] }],
    },
    chains: {
      columns: {
        tenant: 'text',
        seq: 'int',
        hash: 'text',
        signed_to: 'int',
        start: 'text?',
        start_seq: 'int',
      },
      primaryKey: ['tenant'],
    },
    checkpoints: { columns: { tenant: 'text', seq: 'int', jws: 'text' }, primaryKey: ['tenant', 'seq'] },
    holds: {
      columns: {
        id: 'text',
        tenant: 'text',
        lookup: 'text',
        placed_at: 'int',
        lifted_at: 'int?',
        request: 'bytes',
      },
      primaryKey: ['id'],
      indexes: [{ on: ['tenant', 'lookup'] }],
    },
    api_keys: {
      columns: {
        id: 'text',
        hash: 'text',
        tenant: 'text',
        agent: 'text',
        scopes: 'text',
        teams: 'text',
        layers: 'text',
        lookup: 'text?',
        root: 'int',
        created_at: 'int',
      },
      primaryKey: ['id'],
      indexes: [{ on: ['hash'], unique: true }],
    },
    leases: { columns: { name: 'text', holder: 'text', until: 'int' }, primaryKey: ['name'] },
    state: { columns: { name: 'text', value: 'text' }, primaryKey: ['name'] },
  });

const second: Migration = async (schema) => {
  await createTables(schema, {
    unjournaled: { columns: { id: 'text', seq: 'int', event: 'text' }, primaryKey: ['id'] },
  });
  for (const column of ['expires_at', 'last_used_at'])
    await schema.alterTable('api_keys').addColumn(column, 'bigint').execute();
};

const third: Migration = async (schema) => {
  await createTables(schema, {
    cases: {
      columns: {
        id: 'text',
        tenant: 'text',
        kind: 'text',
        preview: 'int',
        space: 'text?',
        requested_at: 'int',
        completed_at: 'int?',
        request: 'bytes',
        plan: 'text?',
        tally: 'text',
        ids: 'text',
        receipt: 'bytes?',
      },
      primaryKey: ['id'],
      indexes: [
        { on: ['tenant', 'requested_at', 'id'] },
        { on: ['id'], where: 'completed_at is null' },
        { on: ['requested_at'], where: 'preview = 1' },
      ],
    },
    case_parts: {
      columns: {
        case_id: 'text',
        space: 'text',
        value_ids: 'text',
        targets: 'text?',
        hidden: 'int',
        waits_for: 'text?',
        waits_while: 'text?',
      },
      primaryKey: ['case_id', 'space'],
      indexes: [{ on: ['space'] }],
    },
    expiries: { columns: { tenant: 'text', month: 'text', count: 'int' }, primaryKey: ['tenant', 'month'] },
    sent_values: {
      columns: { space: 'text', sender: 'text', value: 'text', until: 'int' },
      primaryKey: ['space', 'sender', 'value'],
      indexes: [{ on: ['until'] }],
    },
    webhooks: {
      columns: { id: 'text', endpoint: 'text', body: 'text', attempts: 'int', due_at: 'int' },
      primaryKey: ['endpoint', 'id'],
      indexes: [{ on: ['endpoint', 'due_at'] }],
    },
  });
  const spaces = schema.alterTable('spaces');
  await spaces.addColumn('user_id', 'bytea').execute();
  await spaces.addColumn('restricted_at', 'bigint').execute();
  await spaces.addColumn('restriction_order', 'bigint', (column) => column.notNull().defaultTo(0)).execute();
  await spaces.addColumn('indexed_version', 'bigint', (column) => column.notNull().defaultTo(-1)).execute();
  await schema
    .createIndex('spaces_unindexed')
    .on('spaces')
    .columns(['tenant', 'id'])
    .where(sql.raw<SqlBool>('indexed_version < vault_version'))
    .execute();
  await schema.alterTable('bars').addColumn('erasure', 'text').execute();
  await schema.alterTable('erasures').addColumn('follows', 'text').execute();
  await schema
    .createIndex('erasures_by_follows')
    .on('erasures')
    .column('follows')
    .where(sql.raw<SqlBool>('follows is not null'))
    .execute();
};

const fourth: Migration = (schema) =>
  createTables(schema, {
    recalls: {
      columns: { tenant: 'text', day: 'int', intent: 'text', count: 'int' },
      primaryKey: ['tenant', 'day', 'intent'],
    },
  });

const fifth: Migration = async (schema) => {
  await createTables(schema, {
    segments: {
      columns: { space: 'text', after_seq: 'int', last_seq: 'int', body: 'bytes' },
      primaryKey: ['space', 'after_seq'],
    },
  });
  await schema
    .alterTable('spaces')
    .addColumn('segments_due', 'bigint', (column) => column.notNull().defaultTo(1))
    .execute();
  await schema
    .createIndex('spaces_with_segments_due')
    .on('spaces')
    .column('id')
    .where(sql.raw<SqlBool>('segments_due > 0'))
    .execute();
};

export const MIGRATIONS: readonly Migration[] = [first, second, third, fourth, fifth];
