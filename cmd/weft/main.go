// Command weft plans, applies and runs SQL transformation projects.
package main

import (
	"os"

	"github.com/weftsql/weft/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
