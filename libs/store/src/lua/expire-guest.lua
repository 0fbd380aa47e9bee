-- Removes a guest who is still idle and still has this amount, and sends the chips back outside.
-- call: player, players, guests, seats, accounts, outbox, id, account, amount, journal, seenBeforeMs, unixMs.
--include books

local guests, accounts = KEYS[call.guests], KEYS[call.accounts]
local seen = redis.call('ZSCORE', guests, call.id)
if not seen or tonumber(seen) > call.seenBeforeMs then return end

-- A seat, or chips on their way to or from one, counts as being seen.
if redis.call('EXISTS', KEYS[call.seats]) == 1 then
  redis.call('ZADD', guests, call.unixMs, call.id)
  return
end
if (redis.call('HGET', accounts, call.account) or '0') ~= call.amount then return end

move(accounts, call.account, 'outside', call.amount)
if call.amount ~= '0' then redis.call('XADD', KEYS[call.outbox], '*', 'transfer', ARGV[call.journal]) end
redis.call('HDEL', accounts, call.account)
redis.call('DEL', KEYS[call.player])
redis.call('ZREM', KEYS[call.players], call.id)
redis.call('ZREM', guests, call.id)
