//go:build servers

package edge

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/valyala/fasthttp"
)

func TestThePageIsServedWithoutAnyNode(t *testing.T) {
	e := startEdge(t)
	c := e.from(t, 2)
	e.nodes[0].Kill()
	e.nodes[1].Kill()

	page := c.call("GET", "/s/drop", "")
	require.Equal(t, http.StatusOK, page.status, page.body)
	assert.Contains(t, page.body, "Content-Security-Policy")
	assert.Equal(t, "no-referrer", page.header.Get("Referrer-Policy"))
	script := regexp.MustCompile(`src="(/s/assets/[^"]+\.js)"`).FindStringSubmatch(page.body)
	require.NotNil(t, script, page.body)
	assert.Contains(t, c.call("GET", script[1], "").header.Get("Content-Type"), "text/javascript")

	refusal := c.buy("mei")
	assert.Equal(t, []any{503, "busy", "1"}, []any{refusal.status, refusal.Code, refusal.header.Get("Retry-After")})
}

func TestAHundredThousandStatusRequestsReachTheNodesAboutOnceASecond(t *testing.T) {
	// One address stands for the whole crowd.
	e := startEdge(t, "burst=4000", "burst=100000")
	const requests, connections = 100_000, 50
	var fetched, failed atomic.Int64
	// Each answer of a node carries the time, so the distinct bodies count them a second way.
	var bodies sync.Map
	var crowd sync.WaitGroup
	client, began := &fasthttp.Client{}, time.Now()
	for c := range connections {
		crowd.Go(func() {
			var request fasthttp.Request
			var response fasthttp.Response
			for n := range requests / connections {
				request.SetRequestURI(fmt.Sprintf("%s/v1/sales/drop?dodge=%d-%d", e.url, c, n))
				request.Header.Set("Cache-Control", "no-cache")
				if client.DoTimeout(&request, &response, time.Minute) != nil || response.StatusCode() != http.StatusOK {
					failed.Add(1)
				}
				if from := string(response.Header.Peek("X-Cache")); from != "HIT" && from != "UPDATING" {
					fetched.Add(1)
				}
				bodies.LoadOrStore(string(response.Body()), true)
			}
		})
	}
	crowd.Wait()
	seconds, distinct := time.Since(began).Seconds(), 0
	for range bodies.Range {
		distinct++
	}
	t.Logf("%d requests in %.1f s reached the nodes %d times", requests, seconds, fetched.Load())
	assert.Zero(t, failed.Load())
	assert.LessOrEqual(t, float64(fetched.Load()), seconds+2)
	assert.LessOrEqual(t, float64(distinct), seconds+3)

	c := e.from(t, 2)
	require.Equal(t, http.StatusCreated, c.buy("mei").status)
	assert.Eventually(t, func() bool { return strings.Contains(c.call("GET", "/v1/sales/drop", "").body, `"available":99999`) },
		time.Minute, 100*time.Millisecond, "the cached status must follow the sale")
}

func TestNoPrivateAnswerIsCached(t *testing.T) {
	c := startEdge(t).from(t, 2)
	order := c.buy("mei")
	require.Equal(t, http.StatusCreated, order.status, order.body)
	assert.Equal(t, "omar", c.buy("omar").Buyer)

	private := []string{"/v1/orders/" + order.ID, "/v1/sales/drop/orders", "/v1/sales/drop/queue", "/v1/sales/drop%2Forders", "/v1/sales/x/../drop/orders"}
	for _, path := range private {
		own := c.call("GET", path, "mei")
		require.Contains(t, own.body, `"mei"`, path)
		assert.Equal(t, "no-store", own.header.Get("Cache-Control"), path)
		assert.NotContains(t, c.call("GET", path, "omar").body, `"mei"`, path)
		assert.Equal(t, "unauthorized", c.call("GET", path, "").Code, path)
	}
}

func TestNodesSeeTheCallersRealAddress(t *testing.T) {
	e := startEdge(t)
	for _, node := range e.nodes {
		_, err := node.Admin(http.MethodPost, "/v1/lists/block", `{"addresses":["127.0.0.5"]}`)
		require.NoError(t, err)
	}
	assert.Equal(t, "blocked", e.from(t, 5).buy("mei", "X-Forwarded-For", "127.0.0.6").Code)
	assert.Equal(t, http.StatusCreated, e.from(t, 6).buy("omar", "X-Forwarded-For", "127.0.0.5").status)
}

// The rates are slowed to one a minute, so that the bursts decide and the machine's speed does not.
func TestLimitsAllowTheirBurstAndThenAnswer429(t *testing.T) {
	e := startEdge(t, "rate=200r/s", "rate=1r/m", "burst=800", "burst=20", "rate=50000r/s", "rate=1r/m", "burst=200000", "burst=30",
		"rate=1000r/s", "rate=1r/m", "burst=4000", "burst=40")
	passed := func(calls int, call func(n int) answer) (count int) {
		for n := range calls {
			if a := call(n); a.status != http.StatusTooManyRequests {
				count++
			} else {
				assert.Equal(t, []string{"rate_limited", "1"}, []string{a.Code, a.header.Get("Retry-After")})
			}
		}
		return count
	}
	flooder := e.from(t, 3)
	assert.InDelta(t, 21, passed(60, func(n int) answer { return flooder.call("GET", fmt.Sprint("/v1/orders/", n), "mei") }), 1)
	assert.Equal(t, http.StatusOK, flooder.call("GET", "/v1/sales/drop", "").status, "the status counts apart")
	guesser := e.from(t, 5)
	assert.InDelta(t, 41, passed(60, func(n int) answer { return guesser.call("GET", fmt.Sprint("/v1/sales/made-up-", n), "") }), 1)
	assert.Equal(t, http.StatusOK, guesser.call("GET", "/v1/sales/drop/orders", "mei").status)
	assert.Equal(t, http.StatusOK, e.from(t, 6).call("GET", "/v1/sales/drop", "").status)
	assert.InDelta(t, 31, passed(60, func(n int) answer {
		return e.from(t, byte(10+n)).call("POST", fmt.Sprint("/v1/sales/drop/buy/", n), "mei")
	}), 1, "many addresses and links share the limit of one sale")
	assert.Equal(t, http.StatusOK, e.from(t, 4).call("GET", "/v1/sales/drop/orders", "mei").status)
}

func TestConnectionsToTheNodesAreKept(t *testing.T) {
	e := startEdge(t)
	// Closed connections stay in the kernel's table for a minute, so it counts them too.
	sockets := func() (count int) {
		table, err := os.ReadFile("/proc/net/tcp")
		require.NoError(t, err)
		for _, node := range e.nodes {
			count += strings.Count(string(table), fmt.Sprintf("0100007F:%04X ", netip.MustParseAddrPort(node.Addr).Port()))
		}
		return count
	}
	c, before := e.from(t, 2), sockets()
	require.Positive(t, before)
	for range 200 {
		require.Equal(t, http.StatusOK, c.call("GET", "/v1/sales/drop/orders", "mei").status)
	}
	assert.Less(t, sockets()-before, 20)
}

func TestKillingOneNodeLosesNoOrder(t *testing.T) {
	e := startEdge(t)
	const callers, each = 16, 60
	var told sync.Map
	var bought atomic.Int64
	var crowd sync.WaitGroup
	for i := range callers {
		c := e.from(t, byte(10+i))
		crowd.Go(func() {
			for n := range each {
				buyer := fmt.Sprint("buyer-", i, "-", n)
				a := c.buy(buyer)
				for try := 0; a.Code == "busy" && try < 100; try++ {
					time.Sleep(100 * time.Millisecond)
					a = c.buy(buyer)
				}
				assert.NotEmpty(t, a.ID, "%s got %d %s", buyer, a.status, a.body)
				told.Store(a.ID, buyer)
				if bought.Add(1) == callers*each/3 {
					e.nodes[0].Kill()
				}
			}
		})
	}
	crowd.Wait()
	require.False(t, e.nodes[0].Running())

	var stored answer
	page, err := e.nodes[1].Admin(http.MethodGet, "/v1/sales/drop/orders?limit=10000", "")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(page, &stored))
	require.Len(t, stored.Orders, callers*each)
	for _, order := range stored.Orders {
		buyer, _ := told.Load(order.ID)
		assert.Equal(t, order.Buyer, buyer)
	}
	audit, err := e.nodes[1].Run("audit", "drop")
	require.NoError(t, err)
	assert.Zero(t, audit.ExitCode, audit.Stdout)
}
