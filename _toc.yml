# The contents of every edition: `make site` reads book/zh/ in place of book/en/ for the Chinese one.
# Titles carry their own numbers. A caption is a key of [parts] in website/look/words.toml.
format: jb-book
root: book/en/index
parts:
  - caption: start
    chapters:
      - file: book/en/essentials
      - file: book/en/playground
  - caption: information
    chapters:
      - file: book/en/01-entropy
      - file: book/en/02-conditional-entropy
      - file: book/en/03-mutual-information
      - file: book/en/04-cross-entropy-and-kl
  - caption: perplexity
    chapters:
      - file: book/en/05-perplexity
      - file: book/en/06-logits-to-perplexity
      - file: book/en/07-training-loop
      - file: book/en/08-real-models
        sections:
          - file: book/en/08b-comparing-models
          - file: book/en/08c-reporting
      - file: book/en/09-when-it-looks-wrong
  - caption: practice
    chapters:
      - file: book/en/10-entropy-at-work
      - file: book/en/11-interview
      - file: book/en/drill
      - file: book/en/review
  - caption: beyond
    chapters:
      - file: book/en/12-sampling
      - file: book/en/13-training-losses
  - caption: reference
    chapters:
      - file: book/en/api
      - file: book/en/glossary
      - file: book/en/reading
