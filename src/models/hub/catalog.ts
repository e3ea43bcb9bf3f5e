/** Where a model comes from. Its files are pinned, so that what runs is what was measured. */
export interface ModelSource {
  /** The repository on the model hub. */
  name: string;
  revision: string;
  /** SHA-256 by path. With `model.safetensors` among them, the ONNX file is made from that. */
  files: Record<string, string>;
  /** The ONNX file that is run. */
  onnx: string;
}

export interface EmbeddingModel extends ModelSource {
  dimensions: number;
}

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
  },
];
