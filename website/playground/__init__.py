"""The playground: a real language model that scores the reader's own text, in the browser."""
