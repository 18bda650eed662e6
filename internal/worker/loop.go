// Package worker holds the background jobs. Each is a Step that tests can call, and Run loops them.
// Any number of workers may run at once, and any may die at any moment.
package worker

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"seckill/internal/breaker"
	"seckill/internal/ledger"
	"seckill/internal/sale"
)

// Step does some work and reports whether it found any, in which case it is called again at once.
type Step func(ctx context.Context) (worked bool, err error)

// Loop repeats a step until ctx ends. After work it rests briefly, and then ever longer, up to rest.
func Loop(ctx context.Context, log *slog.Logger, job string, rest time.Duration, step Step) {
	for pause := rest; ctx.Err() == nil; {
		worked, err := step(ctx)
		switch {
		case err != nil:
			// An open breaker has logged the cause already, and the logger holds back repeats.
			if ctx.Err() == nil && !errors.Is(err, breaker.ErrOpen) && !errors.Is(err, sale.ErrGone) {
				log.Warn(job+" failed, and will be tried again", "error", err)
			}
			pause = rest
		case worked:
			pause = rest / 32
			continue
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		pause = min(2*pause, rest)
	}
}

// LoopSales runs a Loop for each live sale, so that a sale in trouble delays no other.
// newStep is called once for each, and may keep what it learns about that sale.
func LoopSales(ctx context.Context, l *ledger.Ledger, log *slog.Logger, job string, rest time.Duration, newStep func(*ledger.View) Step) {
	var loops sync.WaitGroup
	defer loops.Wait()
	stops := map[*ledger.View]context.CancelFunc{}
	Loop(ctx, log, job, 100*time.Millisecond, func(ctx context.Context) (bool, error) {
		for v, stop := range stops {
			if !v.Live() {
				stop()
				delete(stops, v)
			}
		}
		for _, v := range l.LiveViews() {
			if stops[v] == nil {
				ctx, stop := context.WithCancel(ctx)
				stops[v] = stop
				loops.Go(func() { Loop(ctx, log.With("sale", v.Sale().ID), job, rest, newStep(v)) })
			}
		}
		return false, nil
	})
}
