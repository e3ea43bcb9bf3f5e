// All of natural takes 350 ms and 80 MB to load, so its parts are imported by path. Those paths have no types.
declare module 'natural/lib/natural/stemmers/*' {
  const stemmer: { stem(word: string): string };
  export default stemmer;
}
