-- Double entry within a shard, and the two ends of a transfer between shards.

-- amount is a string of digits.
local function move(accounts, from, to, amount)
  if amount == '0' then return end
  redis.call('HINCRBY', accounts, from, '-' .. amount)
  redis.call('HINCRBY', accounts, to, amount)
end

-- Every transfer from this shard up to the returned number is finished. Needs one that is not.
local function floor_of(pending)
  return redis.call('ZRANGE', pending, 0, 0, 'WITHSCORES')[2] - 1
end

-- Takes the chips from their account and lists the transfer as pending. Returns its number.
local function send(s)
  local number = redis.call('HINCRBY', KEYS[s.meta], 'transfers', 1)
  move(KEYS[s.accounts], s.account, 'to:' .. s.peer, s.amount)
  redis.call('ZADD', KEYS[s.pending], number, ARGV[s.transfer])
  return number
end

-- What the destination has already decided: an outcome, or 'finished' if the source has closed the
-- transfer and the outcome is forgotten. Either way, a repeat can never apply however late it comes.
local function recall(r)
  if r.number <= tonumber(redis.call('HGET', KEYS[r.meta], 'floor:' .. r.peer) or 0) then return 'finished' end
  local decision = redis.call('ZRANGEBYSCORE', KEYS[r.decisions], r.number, r.number)[1]
  return decision and string.match(decision, '^%d+ (.*)$')
end

-- Records the outcome of a transfer that recall does not know, and credits it if it is accepted.
local function receive(r)
  if r.accepted then move(KEYS[r.accounts], 'from:' .. r.peer, r.account, r.amount) end
  redis.call('ZADD', KEYS[r.decisions], r.number, string.format('%d ', r.number) .. r.outcome)
  if r.floor > tonumber(redis.call('HGET', KEYS[r.meta], 'floor:' .. r.peer) or 0) then
    redis.call('HSET', KEYS[r.meta], 'floor:' .. r.peer, r.floor)
    redis.call('ZREMRANGEBYSCORE', KEYS[r.decisions], '-inf', r.floor)
  end
end

local function count_seat(seats, table_id, change)
  if redis.call('HINCRBY', seats, table_id, change) == 0 then redis.call('HDEL', seats, table_id) end
end
