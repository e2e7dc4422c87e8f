package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/weftsql/weft"
	"github.com/weftsql/weft/internal/model"
)

// completionPatience is how long a press of Tab may wait for the state, which another command can be holding.
const completionPatience = 2 * time.Second

// lister gives the names that can stand in a place, after the arguments before it.
type lister func(ctx context.Context, project *weft.Project, before []string) ([]string, error)

// complete offers names for the arguments that a command's usage line calls MODEL, COLUMN or ENVIRONMENT, and for the
// flags that take them.
func (a *app) complete(c *cobra.Command) {
	places := strings.Fields(c.Use)[1:]
	c.ValidArgsFunction = func(c *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(places) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		switch strings.Trim(places[len(args)], "[].") {
		case "MODEL":
			return a.offer(modelNames)(c, args, typed)
		case "COLUMN":
			return a.offer(columnNames)(c, args, typed)
		case "ENVIRONMENT":
			return a.offer(environmentNames)(c, args, typed)
		case "SOURCE:TARGET":
			return a.offerPair(c, typed)
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
	c.Flags().VisitAll(func(flag *pflag.Flag) {
		// Registering fails only for a flag that is unknown or has its completion already.
		switch {
		case strings.HasSuffix(flag.Name, "model") || flag.Name == "expand":
			_ = c.RegisterFlagCompletionFunc(flag.Name, a.offer(modelNames))
		case flag.Name == "environment" || flag.Name == "env" || flag.Name == "create-from":
			_ = c.RegisterFlagCompletionFunc(flag.Name, a.offer(environmentNames))
		}
	})
}

// offer is silent about faults, which would garble the line that is being typed.
func (a *app) offer(list lister) cobra.CompletionFunc {
	return func(c *cobra.Command, before []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		project, err := weft.Open(a.options)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		defer func() { _ = project.Close() }()
		ctx, cancel := context.WithTimeout(c.Context(), completionPatience)
		defer cancel()
		names, _ := list(ctx, project, before)
		for _, name := range names {
			if strings.HasPrefix(name, typed) {
				offers = append(offers, name)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) offerPair(c *cobra.Command, typed string) ([]string, cobra.ShellCompDirective) {
	source, target, second := strings.Cut(typed, ":")
	if !second {
		offers, directive := a.offer(environmentNames)(c, nil, source)
		for i := range offers {
			offers[i] += ":"
		}
		return offers, directive | cobra.ShellCompDirectiveNoSpace
	}
	offers, directive := a.offer(environmentNames)(c, nil, target)
	for i := range offers {
		offers[i] = source + ":" + offers[i]
	}
	return offers, directive
}

func modelNames(_ context.Context, project *weft.Project, _ []string) (names []string, err error) {
	models, err := project.Models()
	if err != nil {
		return nil, err
	}
	for _, m := range models.All() {
		if m.Kind.Name != model.Hooks {
			names = append(names, m.Name.String())
		}
	}
	return names, nil
}

func columnNames(_ context.Context, project *weft.Project, before []string) ([]string, error) {
	m, _, err := project.Model(first(before))
	if err != nil {
		return nil, err
	}
	return m.Columns, nil
}

func environmentNames(ctx context.Context, project *weft.Project, _ []string) (names []string, err error) {
	environments, err := project.Environments(ctx)
	for _, env := range environments {
		names = append(names, env.Name)
	}
	return names, err
}
