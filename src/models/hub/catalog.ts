/** Where a model comes from. Its files are pinned, so that what runs is what was measured. */
export interface ModelSource {
  /** The repository on the model hub, or the absolute path of a folder. */
  name: string;
  revision: string;
  /** The SHA-256 of each file, by path. If `model.safetensors` is listed, the model is converted from it. */
  files: Record<string, string>;
  /** The ONNX file that is run. For a converted model it is an earlier release's, which is run only if it is there. */
  onnx: string;
}

/** Whether a text's vector is its first token's state, or the mean of all its tokens' states. */
export type Pooling = 'first' | 'mean';

export interface EmbeddingModel extends ModelSource {
  dimensions: number;
  pooling: Pooling;
  englishOnly: boolean;
  /**
   * `[PERSON_1]` tokens are stripped from the input. They all look alike to the model, and would outweigh nearby
   * words.
   */
  skipsPeople?: boolean;
}

export interface TaggerModel extends ModelSource {
  multilingual: boolean;
}

export const DEFAULT_VECTOR_SIZE = 384;

/** The default embedder, and the model that the heads were trained on. */
export const ENCODER: EmbeddingModel = {
  name: 'ibm-granite/granite-embedding-107m-multilingual',
  revision: 'd6cffd338414d6a1c1f5decfad5fec62eebc90d5',
  files: {
    'config.json': 'aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf',
    'tokenizer.json': '7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78',
    'model.safetensors': 'ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283',
  },
  onnx: 'model.int8.onnx',
  dimensions: 384,
  pooling: 'first',
  skipsPeople: true,
  englishOnly: false,
};

/** The default of installations that were made with format version 1. */
export const ENGLISH_MINILM: EmbeddingModel = {
  name: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  files: {
    'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
    'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  },
  onnx: 'onnx/model_quantized.onnx',
  dimensions: 384,
  pooling: 'mean',
  englishOnly: true,
};

export const MULTILINGUAL_MINILM: EmbeddingModel = {
  name: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
  revision: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
  files: {
    'config.json': '6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e',
    'tokenizer.json': '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
    'model.safetensors': 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
  },
  onnx: 'model.int8.onnx',
  dimensions: 384,
  pooling: 'mean',
  englishOnly: false,
};

export const EMBEDDING_MODELS: readonly EmbeddingModel[] = [ENCODER, ENGLISH_MINILM, MULTILINGUAL_MINILM];

export const RERANKER_MODEL: ModelSource = {
  name: 'cross-encoder/mmarco-mMiniLMv2-L12-H384-v1',
  revision: '1427fd652930e4ba29e8149678df786c240d8825',
  files: {
    'config.json': 'cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77',
    'tokenizer.json': '62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626',
    'model.safetensors': '5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4',
  },
  onnx: 'model.int8.onnx',
};

/** The name model of installations that were made with format version 1. */
export const BERT_NER: TaggerModel = {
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
