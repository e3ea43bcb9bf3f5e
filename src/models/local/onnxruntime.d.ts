// This release of the runtime ships without its typings. These are the parts that memveil calls.
declare module 'onnxruntime-node' {
  namespace ort {
    class Tensor {
      constructor(type: 'int64', data: BigInt64Array, dims: readonly number[]);
      constructor(type: 'float32', data: Float32Array, dims: readonly number[]);
      readonly data: unknown;
      readonly dims: readonly number[];
    }

    class InferenceSession {
      static create(
        path: string,
        options: { intraOpNumThreads: number; logSeverityLevel: number },
      ): Promise<InferenceSession>;
      readonly inputNames: readonly string[];
      run(feeds: Record<string, Tensor>): Promise<Record<string, Tensor>>;
    }
  }
  export default ort;
}
