package dialect

// Scoping is where an engine finds names otherwise than standard SQL does.
type Scoping struct {
	GlobalAliases     bool // an alias, made anywhere in a query, is seen everywhere in it and hides a column
	TablesFirst       bool // the name of a source hides a column of that name
	ImplicitRecursion bool // a CTE may read itself without the word RECURSIVE
	UnnestsStructs    bool // unnest(x) AS y gives a column for each field, and none named y, if x is a struct
	UsingInPlace      bool // * leaves the columns of USING where the left side has them, and not in front
}
