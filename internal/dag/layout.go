package dag

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/weftsql/weft/internal/graph"
)

// Measures, in pixels. The letters are those of the page's monospaced font.
const (
	boxHeight, laneHeight  = 40.0, 0.0
	nameLetter, kindLetter = 7.9, 6.1
	padding, margin        = 12.0, 24.0
	rowGap, layerGap       = 12.0, 72.0
)

const (
	// longestRoute is how many layers an edge is led through. A longer one is drawn straight across, or the lanes
	// could grow with the square of the models.
	longestRoute = 24
	sweeps       = 8
)

// cell is a place in a layer: a node's box, or a lane that edges pass through. y is its middle.
type cell struct {
	layer               int
	x, y, width, height float64
	left, right         []*cell
}

// edge leads from a parent's box through lanes to a child's box.
type edge struct {
	from, to int
	route    []*cell
}

// layout draws from left to right in layers, after Sugiyama, Tagawa and Toda (1981).
type layout struct {
	boxes         []*cell // of each node
	edges         []edge
	width, height float64
}

func layOut(nodes []Node) *layout {
	l := &layout{boxes: boxes(nodes), height: margin}
	l.route(nodes)
	placed := map[*cell]bool{}
	for _, box := range l.boxes {
		if !placed[box] {
			layers := island(box, placed)
			arrange(layers)
			l.stack(layers)
		}
	}
	return l
}

// boxes puts each node after its parents, and then as near to its children as shortens the edges.
func boxes(nodes []Node) []*cell {
	cells, places := make([]*cell, len(nodes)), make([]int, len(nodes))
	for i, node := range nodes {
		text := max(nameLetter*float64(ansi.StringWidth(node.Name)), kindLetter*float64(len(node.Kind)))
		cells[i], places[i] = &cell{width: text + 2*padding, height: boxHeight}, i
		for _, parent := range node.Parents {
			cells[i].layer = max(cells[i].layer, cells[parent].layer+1)
		}
	}
	children := graph.Invert(places, func(i int) []int { return nodes[i].Parents })
	for i, node := range slices.Backward(nodes) {
		if len(children[i]) > len(node.Parents) {
			nearest := slices.MinFunc(children[i], func(a, b int) int { return cmp.Compare(cells[a].layer, cells[b].layer) })
			cells[i].layer = cells[nearest].layer - 1
		}
	}
	return cells
}

// route links the boxes. The long edges of one parent share their lanes.
func (l *layout) route(nodes []Node) {
	link := func(a, b *cell) { a.right, b.left = append(a.right, b), append(b.left, a) }
	lanes := make([][]*cell, len(nodes)) // each parent's box, then its lanes
	for child, node := range nodes {
		lanes[child] = []*cell{l.boxes[child]}
		for _, parent := range node.Parents {
			length := l.boxes[child].layer - l.boxes[parent].layer
			if length > longestRoute {
				length = 1
			}
			for len(lanes[parent]) < length {
				last := lanes[parent][len(lanes[parent])-1]
				lane := &cell{layer: last.layer + 1, height: laneHeight}
				link(last, lane)
				lanes[parent] = append(lanes[parent], lane)
			}
			link(lanes[parent][length-1], l.boxes[child])
			l.edges = append(l.edges, edge{parent, child, append(lanes[parent][:length:length], l.boxes[child])})
		}
	}
}

// island gives the cells that are connected with start, by layer. Depth first, relatives start out side by side.
func island(start *cell, placed map[*cell]bool) (layers [][]*cell) {
	var cells []*cell
	for stack := []*cell{start}; len(stack) > 0; {
		c := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !placed[c] {
			placed[c] = true
			c.y = float64(len(cells))
			cells, stack = append(cells, c), append(append(stack, c.left...), c.right...)
		}
	}
	slices.SortStableFunc(cells, func(a, b *cell) int { return cmp.Compare(a.layer, b.layer) })
	for i, c := range cells {
		if i == 0 || c.layer != cells[i-1].layer {
			layers = append(layers, nil)
		}
		layers[len(layers)-1] = append(layers[len(layers)-1], c)
	}
	return layers
}

// arrange moves each cell to the mean height of its neighbours on one side, sweeping back and forth.
func arrange(layers [][]*cell) {
	for range sweeps {
		for _, layer := range slices.Backward(layers) {
			settle(layer, func(c *cell) []*cell { return c.right })
		}
		for _, layer := range layers {
			settle(layer, func(c *cell) []*cell { return c.left })
		}
	}
}

func settle(layer []*cell, neighbours func(*cell) []*cell) {
	for _, c := range layer {
		if others := neighbours(c); len(others) > 0 {
			c.y = 0
			for _, other := range others {
				c.y += other.y / float64(len(others))
			}
		}
	}
	slices.SortStableFunc(layer, func(a, b *cell) int { return cmp.Compare(a.y, b.y) })
	spread(layer)
}

// spread moves sorted cells apart as little as it can: those that collide become a block around their mean.
func spread(layer []*cell) {
	type block struct{ shifts, count float64 }
	var blocks []block
	packed := 0.0
	for _, c := range layer {
		wanted := c.y
		c.y, packed = packed+c.height/2, packed+c.height+rowGap
		b := block{wanted - c.y, 1}
		for n := len(blocks) - 1; n >= 0 && blocks[n].shifts/blocks[n].count > b.shifts/b.count; n-- {
			b, blocks = block{b.shifts + blocks[n].shifts, b.count + blocks[n].count}, blocks[:n]
		}
		blocks = append(blocks, b)
	}
	for _, b := range blocks {
		for _, c := range layer[:int(b.count)] {
			c.y += b.shifts / b.count
		}
		layer = layer[int(b.count):]
	}
}

// stack puts an island below those before it, and makes the cells of each layer equally wide.
func (l *layout) stack(layers [][]*cell) {
	top, bottom := layers[0][0].y, layers[0][0].y
	for _, layer := range layers {
		top, bottom = min(top, layer[0].y-layer[0].height/2), max(bottom, layer[len(layer)-1].y)
	}
	gap := min(max((bottom-top)/16, layerGap), 4*layerGap) // the edges of a tall island are steep, and need room
	x, shift := margin, l.height-top
	for _, layer := range layers {
		width := slices.MaxFunc(layer, func(a, b *cell) int { return cmp.Compare(a.width, b.width) }).width
		for _, c := range layer {
			c.x, c.y, c.width = x, c.y+shift, width
			l.height = max(l.height, c.y+c.height/2+margin)
		}
		l.width = max(l.width, x+width+margin)
		x += width + gap
	}
}
