declare module 'natural/lib/natural/classifiers/bayes_classifier.js' {
  export default class BayesClassifier {
    constructor(stemmer: undefined, smoothing: number);
    /** Learns from rows of 0 and 1, with a column for each feature. Its classifications come best first. */
    classifier: {
      addExample(row: number[], label: string): void;
      /** Given an object and not an array, it takes the values for the columns that are 1. */
      getClassifications(columns: Record<number, number>): { label: string; value: number }[];
    };
  }
}
