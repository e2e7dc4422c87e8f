package dialect

// Grammar is what the tokenizer, parser and printer need to know.
type Grammar struct{}
