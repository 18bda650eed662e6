//go:build servers

package door

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/testbed"
)

// The servers' own records are the witnesses, so the test has a database server to itself.
func TestLosersUnderACapOnAddressesCostNoRedisCommandAndNoWrite(t *testing.T) {
	t.Parallel()
	server, err := testbed.StartSQL(t, "--log-output=TABLE")
	require.NoError(t, err)
	db, err := server.NewDatabase(t)
	require.NoError(t, err)
	redis, err := testbed.StartRedis(t, testbed.RedisOptions{})
	require.NoError(t, err)

	s := openShop(t, 1, "--db", db.URL, "--redis", redis.URL)
	d := s.newDrop(t, 1, fields{"max_buyers_per_address": 2, "limit_per_buyer": 2})
	link := d.status().BuyURL
	require.Equal(t, "insufficient_stock", d.as(t, d.buyer("counted"), "POST", link, fields{"sku": "a", "quantity": 2}, "Idempotency-Key", "two").Code)
	d.wins("winner", link)
	require.NoError(t, s.nodes[0].Stop())

	// A node without the worker role has no job of its own in Redis.
	s.nodes = openShop(t, 1, "--db", db.URL, "--redis", redis.URL, "--roles", "api").nodes
	require.NoError(t, redis.Do("CONFIG", "RESETSTAT").Err())
	_, err = db.DB.Exec(`SET GLOBAL general_log = 1`)
	require.NoError(t, err)

	assert.Equal(t, "sold_out", d.buy("counted", link, "first").Code)
	for i := range 50 {
		assert.Equal(t, "sold_out", d.buy(i, link, "first").Code, "from the address that is full")
		assert.Equal(t, "sold_out", d.buy(i, link, "first", from("192.0.2.1")...).Code, "from one that has room")
	}
	assert.Empty(t, commandsIn(t, redis))
	assert.Empty(t, writesIn(t, db))

	// Both witnesses do see a buyer who could win.
	require.Equal(t, 200, call(t, "POST", d.node().AdminURL+d.path("/restock"), fields{"sku": "a", "quantity": 1},
		"Authorization", "Bearer "+testbed.AdminToken, "Idempotency-Key", "more").Status)
	require.Equal(t, 202, d.buy(0, link, "first", from("192.0.2.1")...).Status)
	assert.NotEmpty(t, commandsIn(t, redis))
	assert.Contains(t, writesIn(t, db), "INSERT INTO room_log")
}

// commandsIn leaves out the commands that keep a connection, and the test's own.
func commandsIn(t *testing.T, redis *testbed.Redis) (names []string) {
	stats, err := redis.Do("INFO", "commandstats").Text()
	require.NoError(t, err)
	idle := map[string]bool{"ping": true, "hello": true, "client": true, "config": true, "info": true}
	for _, found := range regexp.MustCompile(`cmdstat_(\w+)`).FindAllStringSubmatch(stats, -1) {
		if !idle[found[1]] {
			names = append(names, found[1])
		}
	}
	return names
}

// writesIn counts a row lock as a write. It leaves out the console's samples and heartbeats, which go by the clock.
func writesIn(t *testing.T, db *testbed.Database) (writes []string) {
	rows, err := db.DB.Query(`SELECT argument FROM mysql.general_log`)
	require.NoError(t, err)
	defer rows.Close()
	write := regexp.MustCompile(`^\s*((INSERT|REPLACE) INTO|UPDATE|DELETE FROM) \w+|FOR UPDATE`)
	for rows.Next() {
		var statement string
		require.NoError(t, rows.Scan(&statement))
		if found := write.FindString(statement); found != "" && found != "REPLACE INTO funnel" && found != "REPLACE INTO nodes" {
			writes = append(writes, found)
		}
	}
	require.NoError(t, rows.Err())
	return writes
}
