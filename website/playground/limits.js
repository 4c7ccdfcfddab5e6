// The logits of this many tokens take 200 MB.
export const MOST_TOKENS = 512;
// A longer text is refused before it is even tokenized.
export const MOST_CHARACTERS = 5000;
