// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for each number below count.
func Each(count int, do func(int)) { each(count, runtime.GOMAXPROCS(0), do) }

// EachWriting is Each for work that replaces files, and so spends much of its time waiting for the disk.
func EachWriting(count int, do func(int)) { each(count, 4*runtime.GOMAXPROCS(0), do) }

func each(count, limit int, do func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, limit) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}
