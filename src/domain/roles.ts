/** Who wrote a message. */
export const ROLES = ['user', 'assistant', 'system', 'developer', 'tool', 'function'] as const;
export type Role = (typeof ROLES)[number];
