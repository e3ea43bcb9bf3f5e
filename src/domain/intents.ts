export const INTENTS = ['factual_recall', 'historical_context', 'none'] as const;
export type Intent = (typeof INTENTS)[number];
