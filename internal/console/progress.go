package console

import (
	"fmt"
	"io"
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// progress is how far a command has come.
type progress struct {
	done, total          atomic.Int64
	audits, failedAudits atomic.Int64
	heading              string // of the step being explained

	bars *mpb.Progress
	bar  atomic.Pointer[mpb.Bar]
}

func (p *progress) showing() bool { return p.bar.Load() != nil }

// advance counts a batch, and gives the count as text.
func (p *progress) advance(extra bool) string {
	if extra {
		p.total.Add(1)
	}
	done, total := p.done.Add(1), p.total.Load()
	if bar := p.bar.Load(); bar != nil {
		bar.SetTotal(total, false)
		bar.Increment()
	}
	return fmt.Sprintf("[%d/%d]", done, total)
}

// startProgress shows a bar on a terminal, and sends lines through it so that they appear above it.
func (c *Console) startProgress(batches int) {
	p := &c.progress
	p.done.Store(0)
	p.total.Store(int64(batches))
	if !c.terminal || batches == 0 {
		return
	}
	c.Flush()
	p.bars = mpb.New(mpb.WithOutput(c.stdout), mpb.WithWidth(40))
	bar := p.bars.New(0, mpb.BarStyle().Lbound("").Filler("━").Tip("━").Padding("─").Rbound(""),
		mpb.PrependDecorators(decor.Name("Loading")),
		mpb.AppendDecorators(decor.CountersNoUnit("%d/%d "), decor.Elapsed(decor.ET_STYLE_GO)),
	)
	bar.SetTotal(int64(batches), false)
	p.bar.Store(bar)
	c.redirect(p.bars)
}

func (c *Console) endProgress() {
	if bar := c.progress.bar.Swap(nil); bar != nil {
		c.redirect(c.stdout)
		bar.Abort(true)
		c.progress.bars.Wait()
	}
}

func (c *Console) redirect(to io.Writer) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = c.out.Flush()
	c.out.Reset(to)
}
