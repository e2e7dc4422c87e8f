package dag

import (
	_ "embed" // for the page
	"fmt"
	"html"
	"strings"

	"github.com/weftsql/weft/internal/model"
)

//go:embed page.html
var page string

// HTML draws the nodes on a page.
func HTML(title string, nodes []Node) string {
	l := layOut(nodes)
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg id="graph" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f">`+"\n", l.width, l.height)
	for _, e := range l.edges {
		fmt.Fprintf(&svg, `<path class="edge" data-from="%d" data-to="%d" d="%s"/>`+"\n", e.from, e.to, curve(e.route))
	}
	for i, node := range nodes {
		drawNode(&svg, node, l.boxes[i])
	}
	svg.WriteString("</svg>")
	return strings.NewReplacer("{{title}}", html.EscapeString(title), "{{graph}}", svg.String()).Replace(page)
}

func curve(route []*cell) string {
	var d strings.Builder
	fmt.Fprintf(&d, "M%.0f %.0f", route[0].x+route[0].width, route[0].y)
	for i, to := range route[1:] {
		from := route[i]
		if i > 0 {
			fmt.Fprintf(&d, "H%.0f", from.x+from.width)
		}
		middle := (from.x + from.width + to.x) / 2
		fmt.Fprintf(&d, "C%.0f %.0f %.0f %.0f %.0f %.0f", middle, from.y, middle, to.y, to.x, to.y)
	}
	return d.String()
}

func drawNode(svg *strings.Builder, node Node, box *cell) {
	fmt.Fprintf(svg, `<g class="node %s" tabindex="0" transform="translate(%.0f %.0f)"><title>%s</title>`,
		colour(node.Kind), box.x, box.y-box.height/2, html.EscapeString(node.Description))
	fmt.Fprintf(svg, `<rect width="%.0f" height="%.0f" rx="6"/>`, box.width, box.height)
	fmt.Fprintf(svg, `<text class="name" x="%.0f" y="17">%s</text>`, padding, html.EscapeString(node.Name))
	fmt.Fprintf(svg, `<text class="kind" x="%.0f" y="32">%s</text></g>`+"\n", padding, html.EscapeString(string(node.Kind)))
}

// colour names the style of a kind.
func colour(kind model.KindName) string {
	switch kind {
	case model.External, model.Seed:
		return "source"
	case model.View, model.Embedded, model.Audit:
		return "virtual"
	case model.Full:
		return "full"
	}
	return "incremental"
}
