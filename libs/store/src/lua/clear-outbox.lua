-- Removes entries that SQL has. Each goes by its own id, so a late caller removes nothing that it never read.
-- call: outboxes [{key, ids}].
for _, outbox in ipairs(call.outboxes) do redis.call('XDEL', KEYS[outbox.key], unpack(outbox.ids)) end
