package webhook

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"seckill/internal/ledger"
	"seckill/internal/sale"
)

func (s *shop) takesOnlyPayments(otherwise int) {
	s.answersBy(func(_ *http.Request, m Message) int {
		if m.Type != sale.OrderPaid {
			return otherwise
		}
		return http.StatusOK
	})
}

// paymentsTaken waits until the given number of orders have been heard of as paid.
func (s *shop) paymentsTaken(want int) {
	s.t.Helper()
	s.until(func() bool {
		orders := map[sale.OrderID]bool{}
		for _, m := range s.taken {
			orders[m.Data.Order.ID] = true
		}
		return len(orders) == want
	})
}

// At one call a second, each run of holds would outlast the test's patience many times over.
func TestRunsOfFailingHoldsDelayNoPayment(t *testing.T) {
	for _, status := range []int{http.StatusBadRequest, http.StatusInternalServerError} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			onEveryStore(t, func(_ *testing.T, s *shop) {
				s.takesOnlyPayments(status)
				v := s.opens("drop", false)
				for _, holds := range []int{ledger.MaxLeasedEvents + 100, 400, 400} {
					s.does(v, s.sells(v, holds)[0], sale.Pay{Reference: "first"})
				}
				s.sends(s.ledger)
				s.paymentsTaken(3)
				s.owes(ledger.WebhookBacklog{Retrying: ledger.MaxLeasedEvents + 900})
			})
		})
	}
}

func TestOnePaymentThatFailsDoesNotKeepTheOthersBehindFailingHolds(t *testing.T) {
	onEveryStore(t, func(_ *testing.T, s *shop) {
		v := s.opens("drop", false)
		orders := s.sells(v, 900)[:3]
		s.answersBy(func(_ *http.Request, m Message) int {
			if m.Type != sale.OrderPaid || m.Data.Order.ID == orders[0] {
				return http.StatusInternalServerError
			}
			return http.StatusOK
		})
		for _, order := range orders {
			s.does(v, order, sale.Pay{Reference: "first"})
		}
		s.sends(s.ledger)
		s.paymentsTaken(2)
	})
}

func TestADeadReceiverIsOfferedEveryTypeSlowlyAndMayRecoverInPart(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s *shop) {
		offered := make(chan struct{}, 1000)
		s.answersBy(func(_ *http.Request, m Message) int {
			if m.Type == sale.OrderPaid {
				offered <- struct{}{}
			}
			return http.StatusInternalServerError
		})
		v := s.opens("drop", false)
		for _, order := range s.sells(v, 500)[:5] {
			s.does(v, order, sale.Pay{Reference: "first"})
		}
		began := time.Now()
		s.sends(s.ledger)
		s.until(func() bool { return len(offered) > 0 })

		s.mu.Lock()
		assert.LessOrEqual(t, s.calls, 2*toleratedFailures+firstTries+retries+2*(2+int(time.Since(began).Seconds())))
		s.mu.Unlock()
		s.takesOnlyPayments(http.StatusInternalServerError)
		s.paymentsTaken(5)
	})
}

func TestOnlyAnAnswerIsPutDownToABrokenType(t *testing.T) {
	h := newHealth()
	seemsDeadAfter := func(err error) bool {
		for range toleratedFailures {
			h.failed(ledger.Waiting, sale.OrderHeld, err)
		}
		defer h.succeeded(sale.OrderPaid)
		return h.seemsDead()
	}
	h.failed(ledger.Waiting, sale.OrderHeld, badStatus(500))
	h.succeeded(sale.OrderPaid)
	assert.True(t, seemsDeadAfter(badStatus(500)), "a stray failure breaks no type")
	assert.False(t, seemsDeadAfter(badStatus(500)))
	assert.True(t, seemsDeadAfter(badStatus(http.StatusTooManyRequests)))
	assert.True(t, seemsDeadAfter(errors.New("connection refused")))
	h.succeeded(sale.OrderHeld)
	assert.True(t, seemsDeadAfter(badStatus(500)), "the type was mended")
}
