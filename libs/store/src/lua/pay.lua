-- Applies a deposit or a withdrawal, once for each idempotency key.
-- call: payments, accounts, outbox, field, account, amount, isWithdrawal, maxWallet, stamp, journal.
-- Returns the first result: '<stamp> <balance>', 'short' or 'full'.
--include books

local accounts = KEYS[call.accounts]

local function apply()
  local balance, amount = tonumber(redis.call('HGET', accounts, call.account) or 0), tonumber(call.amount)
  if call.isWithdrawal then
    if balance < amount then return 'short' end
    move(accounts, call.account, 'outside', call.amount)
  else
    if balance + amount > call.maxWallet then return 'full' end
    move(accounts, 'outside', call.account, call.amount)
  end
  local after = redis.call('HGET', accounts, call.account)
  local journal = string.sub(ARGV[call.journal], 1, -2) .. ',"balance":' .. after .. '}'
  redis.call('XADD', KEYS[call.outbox], '*', 'transfer', journal)
  return call.stamp .. ' ' .. after
end

local result = redis.call('HGET', KEYS[call.payments], call.field)
if not result then
  result = apply()
  redis.call('HSET', KEYS[call.payments], call.field, result)
end
return result
