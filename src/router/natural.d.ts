declare module 'natural/lib/natural/classifiers/bayes_classifier.js' {
  export default class BayesClassifier {
    constructor(stemmer: undefined, smoothing: number);
    /** Works on rows of 0 and 1, with a column for each feature. Its classifications come best first. */
    classifier: {
      addExample(row: number[], label: string): void;
      getClassifications(row: number[]): { label: string; value: number }[];
    };
  }
}
