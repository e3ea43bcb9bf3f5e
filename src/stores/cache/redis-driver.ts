/** Load this file lazily, and not the package: a lazy import of a CommonJS package has no named exports in a bundle. */
export { createClient, createCluster, RESP_TYPES } from '@redis/client';
