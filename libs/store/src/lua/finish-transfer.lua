-- Closes a transfer at its source, once the destination has recorded its outcome.
-- call: pending, accounts, outbox, transfer, journal, and for a buy-in: buyIn {attempt, seats, table, account,
-- peer, amount, accepted, outcome, keepSeconds}.
--include books

if redis.call('ZREM', KEYS[call.pending], ARGV[call.transfer]) == 0 then return end

local b = call.buyIn
if b and not b.accepted then
  move(KEYS[call.accounts], 'to:' .. b.peer, b.account, b.amount)
  count_seat(KEYS[b.seats], b.table, -1)
  redis.call('DEL', KEYS[b.attempt])
  return
end
if b then
  redis.call('HSET', KEYS[b.attempt], 'outcome', b.outcome)
  redis.call('EXPIRE', KEYS[b.attempt], b.keepSeconds)
end
redis.call('XADD', KEYS[call.outbox], '*', 'transfer', ARGV[call.journal])
