-- Starts every script. A gateway that knows of no replica would answer without waiting for one.
if call.expectsNoReplica and string.find(redis.call('INFO', 'replication'), 'state=online', 1, true) then
  return redis.error_reply('REPLICATED Redis has a replica now')
end
