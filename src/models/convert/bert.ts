import { ELEMENT, OnnxGraph } from './onnx-graph.js';
import type { Weights } from './safetensors.js';
import { toWordTable, WORDS_INPUT, type QuantisedRows } from './word-table.js';

export interface BertConfig {
  model_type: string;
  architectures: string[];
  hidden_size: number;
  pad_token_id: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  layer_norm_eps: number;
}

/** Matrices use seven bits. With eight, the integer product saturates on processors without VNNI. */
const MATRIX_RANGE = 63;
const TABLE_RANGE = 127;

/**
 * Builds a BERT or XLM-RoBERTa encoder in ONNX with 8-bit weights, for models whose publishers offer no such file.
 * It takes each token's row of the word table, `position_ids` and `attention_mask`, and gives a row for each token.
 * A plain encoder's row is its last layer's state, followed by those of every second layer before it.
 */
export function bertToOnnx(config: BertConfig, weights: (name: string) => Weights): Uint8Array {
  const graph = new OnnxGraph();
  const floats = (name: string): string => {
    const { shape, values } = weights(name);
    return graph.constant(shape, values);
  };

  function dense(input: string, name: string): string {
    const matrix = weights(`${name}.weight`);
    const { rows, columns, integers, scales } = quantiseRows(matrix, MATRIX_RANGE);
    const transposed = graph.constant([columns, rows], transpose(integers, rows, columns));
    return graph.fused('DynamicQuantizeMatMul', [
      input,
      transposed,
      graph.constant([rows], scales),
      '',
      floats(`${name}.bias`),
    ]);
  }

  const addAndNormalise = (a: string, b: string, name: string): string =>
    graph.fused('SkipLayerNormalization', [a, b, floats(`${name}.weight`), floats(`${name}.bias`)], {
      epsilon: { float: config.layer_norm_eps },
    });

  const words = graph.input(WORDS_INPUT, ELEMENT.FLOAT, ['width']);
  const width = config.hidden_size;
  // RoBERTa counts positions from just after its padding id.
  const unused = config.model_type === 'xlm-roberta' ? config.pad_token_id + 1 : 0;
  const positions = weights('embeddings.position_embeddings.weight').values.subarray(unused * width);
  const places = graph.op('Gather', [
    graph.constant([positions.length / width, width], positions),
    graph.input('position_ids'),
  ]);
  const segments = weights('embeddings.token_type_embeddings.weight');
  const firstSegment = graph.constant([width], segments.values.subarray(0, width));
  const mask = graph.op('Cast', [graph.input('attention_mask')], { to: { int: ELEMENT.INT32 } });

  let state = addAndNormalise(graph.op('Add', [words, firstSegment]), places, 'embeddings.LayerNorm');
  const earlier: string[] = [];
  for (let index = 0; index < config.num_hidden_layers; index++) {
    if (index % 2 === 0) earlier.push(state);
    const layer = `encoder.layer.${index}`;
    const projections = ['query', 'key', 'value'].map((part) =>
      dense(state, `${layer}.attention.self.${part}`),
    );
    const attention = graph.fused('MultiHeadAttention', [...projections, '', mask], {
      num_heads: { int: config.num_attention_heads },
    });
    const output = `${layer}.attention.output`;
    state = addAndNormalise(dense(attention, `${output}.dense`), state, `${output}.LayerNorm`);
    const widened = graph.fused('Gelu', [dense(state, `${layer}.intermediate.dense`)]);
    state = addAndNormalise(dense(widened, `${layer}.output.dense`), state, `${layer}.output.LayerNorm`);
  }

  const [task = ''] = config.architectures;
  if (task.endsWith('ForTokenClassification')) graph.output('logits', dense(state, 'classifier'));
  // A cross-encoder's score is in the row of the first token.
  else if (task.endsWith('ForSequenceClassification'))
    graph.output(
      'logits',
      dense(graph.op('Tanh', [dense(state, 'classifier.dense')]), 'classifier.out_proj'),
    );
  else graph.output('hidden_states', graph.op('Concat', [state, ...earlier], { axis: { int: 2 } }));
  return graph.toModel();
}

export function wordTableOf(weights: (name: string) => Weights): Uint8Array {
  return toWordTable(quantiseRows(weights('embeddings.word_embeddings.weight'), TABLE_RANGE));
}

/** Scales each row into whole numbers from `-range` to `range`. */
function quantiseRows({ shape: [rows = 0, columns = 0], values }: Weights, range: number): QuantisedRows {
  const integers = new Int8Array(values.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const start = row * columns;
    let largest = 0;
    for (let i = start; i < start + columns; i++) largest = Math.max(largest, Math.abs(values[i]!));
    const scale = largest / range || 1;
    scales[row] = scale;
    for (let i = start; i < start + columns; i++) integers[i] = Math.round(values[i]! / scale);
  }
  return { rows, columns, integers, scales };
}

function transpose(cells: Int8Array, rows: number, columns: number): Int8Array {
  const result = new Int8Array(cells.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      result[column * rows + row] = cells[row * columns + column]!;
  }
  return result;
}
