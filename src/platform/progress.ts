/** Reports how far a long job has come. `total` is undefined where it is not known. */
export type Progress = (label: string, done: number, total: number | undefined) => void;
