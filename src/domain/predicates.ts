/** The built-in predicates. With `single`, a new value replaces the old value. */
export const PREDICATES = {
  name: { single: true, description: 'What the subject is called' },
  age: { single: true, description: 'Age in years' },
  birthday: { single: true, description: 'Date of birth' },
  lives_in: { single: true, description: 'The town, region or country of home' },
  address: { single: true, description: 'Street address' },
  email: { single: true, description: 'E-mail address' },
  phone: { single: true, description: 'Phone number' },
  contact_channel: { single: true, description: 'How the subject prefers to be reached' },
  language: { single: true, description: 'The language to use with the subject' },
  speaks: { single: false, description: 'A language that the subject speaks' },
  works_at: { single: true, description: 'Employer' },
  occupation: { single: true, description: 'Job or profession' },
  plan: { single: true, description: 'Plan, tariff or subscription' },
  partner: { single: true, description: 'Spouse or partner' },
  child: { single: false, description: 'A child' },
  relative: { single: false, description: 'Another member of the family' },
  breed: { single: true, description: "A pet's breed" },
  pet: { single: false, description: 'A pet' },
  vehicle: { single: false, description: 'A car or other vehicle' },
  device: { single: false, description: 'A device in use' },
  likes: { single: false, description: 'Something liked' },
  dislikes: { single: false, description: 'Something disliked' },
  diet: { single: true, description: 'Diet' },
  does_not_eat: { single: false, description: 'A food that is avoided' },
  allergic_to: { single: false, description: 'An allergy' },
  access_need: { single: false, description: 'A disability or another access need' },
  address_as: { single: true, description: 'How the subject wants to be addressed' },
  instruction: { single: false, description: 'A standing instruction to the agent' },
  constraint: { single: false, description: 'A lasting limit on what suits the subject' },
  uses: { single: false, description: 'A tool or service in use, with its version' },
  goal: { single: false, description: 'Something that the subject is working towards' },
} as const satisfies Record<string, { single: boolean; description: string }>;

export type KnownPredicate = keyof typeof PREDICATES;

/** `livesIn`, `Lives in` and `lives_in` are one predicate. */
export function predicateName(predicate: string): string {
  return predicate
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .trim()
    .replace(/[\s_-]+/g, '_');
}
