/** Where a model comes from. Its files are pinned, so that what runs is what was measured. */
export interface ModelSource {
  /** The repository on the model hub, or the absolute path of a folder. */
  name: string;
  revision: string;
  /** SHA-256 by path. With `model.safetensors` among them, the ONNX file is made from that. */
  files: Record<string, string>;
  /** The ONNX file that is run. */
  onnx: string;
}

export interface EmbeddingModel extends ModelSource {
  dimensions: number;
  englishOnly: boolean;
}

export interface TaggerModel extends ModelSource {
  multilingual: boolean;
}

export const DEFAULT_VECTOR_SIZE = 384;
export const DEFAULT_EMBEDDING_MODEL = 'Xenova/all-MiniLM-L6-v2';
export const MULTILINGUAL_EMBEDDING_MODEL = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';

export const EMBEDDING_MODELS: readonly EmbeddingModel[] = [
  {
    name: DEFAULT_EMBEDDING_MODEL,
    revision: '751bff37182d3f1213fa05d7196b954e230abad9',
    files: {
      'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
      'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
    onnx: 'onnx/model_quantized.onnx',
    dimensions: 384,
    englishOnly: true,
  },
  {
    name: MULTILINGUAL_EMBEDDING_MODEL,
    revision: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
    files: {
      'config.json': '6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e',
      'tokenizer.json': '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
      'model.safetensors': 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
    },
    onnx: 'model.int8.onnx',
    dimensions: 384,
    englishOnly: false,
  },
];

export const DEFAULT_TAGGER_MODEL: TaggerModel = {
  name: 'dslim/bert-base-NER',
  revision: 'd1a3e8f13f8c3566299d95fcfc9a8d2382a9affc',
  files: {
    'config.json': 'a5dc77a0d60dadf5645103017f3c7b8ece4ef1b450bc1ea68e17da1d3ae7e515',
    'tokenizer_config.json': '4c052d60b505817149a29e88c5292d7779ddecfadbfc6208729e61403ec558ba',
    'vocab.txt': 'eeaa9875b23b04b4c54ef759d03db9d1ba1554838f8fb26c5d96fa551df93d02',
    'model.safetensors': 'b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34',
  },
  onnx: 'model.int8.onnx',
  multilingual: false,
};

/** The operator's own token classifier, in a folder with `model.onnx`, `config.json` and its tokenizer. */
export function taggerInFolder(folder: string): TaggerModel {
  return { name: folder, revision: '', files: {}, onnx: 'model.onnx', multilingual: true };
}
