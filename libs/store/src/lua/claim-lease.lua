-- Takes or renews a lease that nobody else holds.
-- call: lease, holder, forMs.
-- Returns 1, or 0 if another holds it.
if (redis.call('GET', KEYS[call.lease]) or call.holder) ~= call.holder then return 0 end
redis.call('SET', KEYS[call.lease], call.holder, 'PX', call.forMs)
return 1
