-- Closes a transfer at its source, once the destination has recorded its outcome.
-- call: pending, accounts, outbox, transfer, journal, and for a buy-in: buyIn {attempt, seats, table, account,
-- peer, amount, accepted, outcome, keepSeconds}.
--include books

if redis.call('ZREM', KEYS[call.pending], ARGV[call.transfer]) == 0 then return end

local b = call.buyIn
if b and not b.accepted then
  move(KEYS[call.accounts], 'to:' .. b.peer, b.account, b.amount)
  count_seat(KEYS[b.seats], b.table, -1)
  -- A quick join goes on to another table under the same id, so the refusal is kept for this table alone.
  local attempt = KEYS[b.attempt]
  redis.call('HSET', attempt, b.table .. ' ' .. (redis.call('HGET', attempt, 'asked') or ''), b.outcome)
  redis.call('HDEL', attempt, 'asked', 'number')
  redis.call('EXPIRE', attempt, b.keepSeconds)
  return
end
if b then
  redis.call('HSET', KEYS[b.attempt], 'outcome', b.outcome)
  redis.call('EXPIRE', KEYS[b.attempt], b.keepSeconds)
end
redis.call('XADD', KEYS[call.outbox], '*', 'transfer', ARGV[call.journal])
