import protobuf from 'protobufjs/minimal.js';

type Writer = protobuf.Writer;

/** ONNX's element types. */
export const ELEMENT = { FLOAT: 1, INT8: 3, INT32: 6, INT64: 7 } as const;

/** The domain of ONNX Runtime's fused operators. */
const RUNTIME_DOMAIN = 'com.microsoft';

type Attributes = Record<string, { int: number } | { float: number }>;

/** Writes an ONNX model. The field numbers are those of onnx.proto, IR version 8. */
export class OnnxGraph {
  readonly #graph = protobuf.Writer.create();
  #names = 0;

  /** Declares an input shaped batch by sequence, and by any further dimensions. */
  input(name: string, element: number = ELEMENT.INT64, further: readonly string[] = []): string {
    message(this.#graph, 11, (value) => describe(value, name, element, ['batch', 'sequence', ...further]));
    return name;
  }

  output(name: string, source: string): void {
    this.#node('Identity', [source], name, {}, '');
    message(this.#graph, 12, (value) => describe(value, name, ELEMENT.FLOAT, ['batch', 'sequence', 'width']));
  }

  constant(shape: readonly number[], values: Float32Array | Int8Array): string {
    const name = this.#nextName();
    message(this.#graph, 5, (tensor) => {
      for (const size of shape) integer(tensor, 1, size);
      integer(tensor, 2, values instanceof Int8Array ? ELEMENT.INT8 : ELEMENT.FLOAT);
      text(tensor, 8, name);
      tensor.uint32((9 << 3) | 2).bytes(Buffer.from(values.buffer, values.byteOffset, values.byteLength));
    });
    return name;
  }

  /** Adds a standard operator, and returns the name of its result. */
  op(type: string, inputs: readonly string[], attributes: Attributes = {}): string {
    return this.#node(type, inputs, this.#nextName(), attributes, '');
  }

  /** Adds one of ONNX Runtime's fused operators. An empty name skips an optional input. */
  fused(type: string, inputs: readonly string[], attributes: Attributes = {}): string {
    return this.#node(type, inputs, this.#nextName(), attributes, RUNTIME_DOMAIN);
  }

  toModel(): Uint8Array {
    const model = protobuf.Writer.create();
    integer(model, 1, 8);
    text(this.#graph, 2, 'encoder');
    model.uint32((7 << 3) | 2).bytes(this.#graph.finish());
    message(model, 8, (opset) => integer(opset, 2, 17));
    message(model, 8, (opset) => integer(text(opset, 1, RUNTIME_DOMAIN), 2, 1));
    return model.finish();
  }

  #node(
    type: string,
    inputs: readonly string[],
    output: string,
    attributes: Attributes,
    domain: string,
  ): string {
    message(this.#graph, 1, (node) => {
      for (const input of inputs) text(node, 1, input);
      text(node, 2, output);
      text(node, 4, type);
      for (const [name, value] of Object.entries(attributes)) {
        message(node, 5, (attribute) => {
          text(attribute, 1, name);
          if ('int' in value) integer(integer(attribute, 3, value.int), 20, 2);
          else integer(attribute.uint32((2 << 3) | 5).float(value.float), 20, 1);
        });
      }
      text(node, 7, domain);
    });
    return output;
  }

  #nextName(): string {
    return `t${this.#names++}`;
  }
}

function describe(value: Writer, name: string, element: number, dimensions: readonly string[]): void {
  text(value, 1, name);
  message(value, 2, (type) =>
    message(type, 1, (tensor) => {
      integer(tensor, 1, element);
      message(tensor, 2, (shape) => {
        for (const dimension of dimensions) message(shape, 1, (size) => text(size, 2, dimension));
      });
    }),
  );
}

function message(writer: Writer, field: number, fill: (inner: Writer) => void): void {
  fill(writer.uint32((field << 3) | 2).fork());
  writer.ldelim();
}

function text(writer: Writer, field: number, value: string): Writer {
  return writer.uint32((field << 3) | 2).string(value);
}

function integer(writer: Writer, field: number, value: number): Writer {
  return writer.uint32(field << 3).int64(value);
}
