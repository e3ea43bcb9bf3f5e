import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';

export function readJson(folder: string, file: string): unknown {
  return JSON.parse(readFileSync(join(folder, file), 'utf8'));
}

/** From `tokenizer.json`, or for an older BERT model from its bare vocabulary. */
export function loadTokenizer(folder: string): Tokenizer {
  if (existsSync(join(folder, 'tokenizer.json')))
    return new Tokenizer(readJson(folder, 'tokenizer.json'), {});

  const { do_lower_case: lowercase = true } = readJson(folder, 'tokenizer_config.json') as {
    do_lower_case?: boolean;
  };
  const pieces = readFileSync(join(folder, 'vocab.txt'), 'utf8').split(/\r?\n/);
  const vocab = Object.fromEntries(pieces.map((piece, id) => [piece, id]));
  const definition = {
    added_tokens: [],
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: lowercase,
      lowercase,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: {
      type: 'WordPiece',
      vocab,
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
    },
    post_processor: {
      type: 'BertProcessing',
      cls: ['[CLS]', vocab['[CLS]']],
      sep: ['[SEP]', vocab['[SEP]']],
    },
    decoder: null,
  };
  return new Tokenizer(definition, {});
}
