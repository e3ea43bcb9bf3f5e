import type { Vocabulary } from '../language.js';
import { addresses } from './addresses.js';
import { names } from './names.js';

/** Parts of names and addresses from languages that have no folder. People write such names in a text of any language. */
export const world: Vocabulary = { names, addresses };
