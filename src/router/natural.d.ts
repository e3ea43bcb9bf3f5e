declare module 'natural/lib/natural/classifiers/bayes_classifier.js' {
  export default class BayesClassifier {
    constructor(stemmer: undefined, smoothing: number);
    addDocument(features: string[], label: string): void;
    train(): void;
    getClassifications(features: string[]): { label: string; value: number }[];
  }
}
