package door

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLimits(t *testing.T) {
	t.Parallel()
	s := openShop(t, 1, "--buyer-rate", "1", "--address-rate", "1")
	d, url := s.newDrop(t, 5, nil), s.nodes[0].URL
	orders := func(name string, headers ...string) answer {
		return s.as(t, d.buyer(name), "GET", d.path("/orders"), nil, headers...)
	}
	s.list(t, "allow", fields{"buyers": []string{d.buyer("guest")}})

	var burst sync.WaitGroup
	var limited atomic.Int64
	for range 200 {
		burst.Go(func() {
			if refusal := orders("eager"); refusal.Code == "rate_limited" && refusal.header.Get("Retry-After") != "" {
				limited.Add(1)
			}
			assert.Equal(t, 200, orders("guest").Status)
			assert.Equal(t, 200, d.status().Status)
		})
	}
	burst.Wait()
	assert.Greater(t, limited.Load(), int64(100))

	rehearsal := s.newDrop(t, 5, fields{"rehearsal": true})
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	var floods, others sync.WaitGroup
	flood := func(group *sync.WaitGroup, send func() answer) {
		group.Go(func() {
			for ctx.Err() == nil && send().Code != "blocked" {
				time.Sleep(2 * time.Millisecond)
			}
		})
	}
	flood(&others, func() answer { return call(t, "GET", url+rehearsal.path("/orders"), nil, from("192.0.2.2")...) })
	flood(&floods, func() answer { return orders("flooder") })
	// The device floods apart from the buyer, or whichever was blocked first would hide the other.
	flood(&floods, func() answer { return orders(rand.Text(), "X-Device-Id", "rack") })
	flood(&floods, func() answer { return call(t, "GET", url+d.path("/orders"), nil, from("192.0.2.1")...) })
	floods.Wait()
	require.NoError(t, ctx.Err(), "the flooders were never blocked")
	stop()
	others.Wait()

	d.until("the device's block", func() bool { return orders("accomplice", "X-Device-Id", "rack").Code == "blocked" })
	assert.Equal(t, 200, orders("neighbour", from("192.0.2.1")...).Status)
	assert.Equal(t, 200, orders("eager").Status)
	var blocked []string
	for _, entry := range s.admin(t, "GET", "/v1/lists/block", nil).Entries {
		assert.True(t, entry.Automatic)
		blocked = append(blocked, entry.Value)
	}
	assert.ElementsMatch(t, []string{d.buyer("flooder"), "rack", "192.0.2.1"}, blocked)
}

func TestListCommands(t *testing.T) {
	t.Parallel()
	node := openShop(t, 1).nodes[0]
	file := filepath.Join(t.TempDir(), "resellers.csv")
	run := func(exit int, args ...string) string {
		result, err := node.Run(append([]string{"list"}, args...)...)
		require.NoError(t, err)
		require.Equal(t, exit, result.ExitCode, result.Stderr)
		return result.Stdout + result.Stderr
	}
	require.NoError(t, os.WriteFile(file, []byte("buyer;why\r\nu1;x\r\n1.2E+17;y\r\n"), 0o600))
	assert.Contains(t, run(1, "import", "block", file), "line 3")
	require.NoError(t, os.WriteFile(file, []byte("\ufeffbuyer;ip\r\nu1;192.0.2.1\r\nu2;\r\n"), 0o600))
	assert.Contains(t, run(0, "import", "block", file, "--dry-run"), "Would add 3")
	assert.JSONEq(t, `{"entries":[]}`, run(0, "show", "block", "--json"))

	assert.Contains(t, run(0, "import", "block", file, "--for", "1h", "--note", "resale"), "Added 3")
	assert.Contains(t, run(0, "remove", "block", "--buyer", "u1", "--buyer", "u9"), "Removed 1")
	node.Kill()
	require.NoError(t, node.Start())
	assert.Regexp(t, `^KIND.*\nbuyer +u2 +2\S+ +resale\naddress +192.0.2.1 .*\n$`, run(0, "show", "block"))
}
