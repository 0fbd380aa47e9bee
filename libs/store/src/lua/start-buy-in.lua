-- Takes a buy-in from a wallet, once for each command.
-- call: player, seats, attempt, table, asked, mustWait, source (see send in books.lua).
-- Returns {'pending', transfer, number, floor}, {'answered', outcome} or {'refused', code}.
--include books

local attempt, pending = KEYS[call.attempt], KEYS[call.source.pending]
local known = redis.call('HMGET', attempt, 'asked', 'number', 'outcome', call.table .. ' ' .. call.asked)
if known[1] and known[1] ~= call.asked then return { 'refused', 'command.conflict' } end
if known[3] then return { 'answered', known[3] } end

local number = known[2]
if not number then
  if known[4] then return { 'answered', known[4] } end
  local player = redis.call('HMGET', KEYS[call.player], 'name', 'suspended')
  if not player[1] then return { 'refused', 'auth.invalid' } end
  if player[2] then return { 'refused', 'auth.suspended' } end
  local balance = tonumber(redis.call('HGET', KEYS[call.source.accounts], call.source.account) or 0)
  if balance < tonumber(call.source.amount) then return { 'refused', 'chips.insufficient' } end
  if call.mustWait then return { 'refused', 'service.backlog' } end
  number = send(call.source)
  count_seat(KEYS[call.seats], call.table, 1)
  redis.call('HSET', attempt, 'asked', call.asked, 'number', number)
  redis.call('PERSIST', attempt)
end
return { 'pending', redis.call('ZRANGEBYSCORE', pending, number, number)[1], tonumber(number), floor_of(pending) }
