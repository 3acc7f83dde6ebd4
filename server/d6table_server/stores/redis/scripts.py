"""Lua scripts, for what must be atomic. Redis does not start one with a `#!lua` line when it is out of memory."""

# After a restart or a promotion Redis may have lost something, so the ids that change then are part of every epoch.
_EPOCH = """
local function epoch(made)
    local info = redis.call('INFO', 'server', 'replication')
    return made .. '.' .. info:match('run_id:(%x+)'):sub(1, 12) .. info:match('master_replid:(%x+)'):sub(1, 12)
end
"""

HEAD = f"""#!lua flags=no-writes
{_EPOCH}
local t = redis.call('HMGET', KEYS[1], 'epoch', 'format', 'seq', 'tag', unpack(ARGV))
if redis.call('EXISTS', KEYS[1]) == 0 then return false end
t[1] = t[1] and epoch(t[1])
local last = redis.call('XREVRANGE', KEYS[2], '+', '-', 'COUNT', 1)[1]
table.insert(t, 1, last and last[1] or '0-0')
return t
"""

REPLACE_LOG = """#!lua
local table_key, log, new_log, turn, old_log = unpack(KEYS)
local format, seq, tag, groups, keep_seconds = unpack(ARGV, 1, 5)
local t = redis.call('HMGET', table_key, 'format', 'seq', 'tag')
if redis.call('EXISTS', table_key) == 0 or (t[1] or '') ~= format then return 'changed' end
if redis.call('XLEN', new_log) ~= tonumber(groups) then return 'expired' end
if (t[2] or '') ~= seq or (t[3] or '') ~= tag then
    -- Hold writers back for a moment, so that the caller can catch up with them.
    redis.call('SET', turn, 'replacing', 'PX', 1000)
    return 'behind'
end

if keep_seconds ~= '0' and redis.call('EXISTS', log) == 1 then
    redis.call('RENAME', log, old_log)
    redis.call('EXPIRE', old_log, keep_seconds)
end
redis.call('UNLINK', log, turn, table_key)
if groups ~= '0' then
    redis.call('RENAME', new_log, log)
    redis.call('PERSIST', log)
end
redis.call('HSET', table_key, unpack(ARGV, 6))
return 'replaced'
"""

ADD_TO_NEW_LOG = """#!lua
for i = 2, #ARGV, 2 do redis.call('XADD', KEYS[1], ARGV[i] .. '-0', 'tag', '', 'changes', ARGV[i + 1]) end
redis.call('EXPIRE', KEYS[1], ARGV[1])
"""

APPEND = f"""#!lua
{_EPOCH}
local known_epoch, seq, tag, node, starved, new_seq, new_tag, changes, snapshot = unpack(ARGV)
local t = redis.call('HMGET', KEYS[1], 'epoch', 'seq', 'tag')
if redis.call('EXISTS', KEYS[1]) == 0 then return 'deleted' end
if not t[1] or epoch(t[1]) ~= known_epoch then return 'rolled-back' end

local turn = redis.call('GET', KEYS[4])
if t[2] ~= seq or t[3] ~= tag then
    local entries = redis.call('XRANGE', KEYS[2], seq, '+', 'COUNT', 500)
    if seq ~= '0' then
        local known = table.remove(entries, 1)
        if not known or known[1] ~= seq .. '-0' or known[2][2] ~= tag then return 'rolled-back' end
    end
    if #entries == 0 then return 'rolled-back' end
    if starved == '1' and not turn then redis.call('SET', KEYS[4], node, 'PX', 100) end
    return entries
end
if new_seq == seq then return 'stored' end
if turn and turn ~= node then return {{}} end

redis.call('XADD', KEYS[2], new_seq .. '-0', 'tag', new_tag, 'changes', changes)
redis.call('HSET', KEYS[1], 'seq', new_seq, 'tag', new_tag)
if snapshot ~= '' then redis.call('HSET', KEYS[1], 'snapshot', snapshot) end
if turn then redis.call('DEL', KEYS[4]) end
-- Redis does not take back what a failed script wrote, so nothing after the writes may fail it.
redis.pcall('SPUBLISH', KEYS[3], node)
return 'stored'
"""

PUT_BLOBS = """#!lua
if KEYS[3] and redis.call('EXISTS', KEYS[3]) == 0 then return 0 end
for i = 2, #ARGV, 2 do
    redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1])
    redis.call('HSET', KEYS[2], ARGV[i], ARGV[1])
end
return 1
"""

LIST_BLOBS = """#!lua flags=no-writes
local found = {}
for i, id in ipairs(redis.call('HKEYS', KEYS[1])) do
    found[i] = {id, redis.call('HSTRLEN', KEYS[1], id), tostring(tonumber(redis.call('HGET', KEYS[2], id)) or 0)}
end
return found
"""

DROP_BLOBS = """#!lua flags=allow-oom
for i = 2, #ARGV do
    if (tonumber(redis.call('HGET', KEYS[2], ARGV[i])) or 0) < tonumber(ARGV[1]) then
        redis.call('HDEL', KEYS[1], ARGV[i])
        redis.call('HDEL', KEYS[2], ARGV[i])
    end
end
"""

PROBE = """#!lua
redis.call('SET', KEYS[1], ARGV[1])
redis.call('DEL', KEYS[1])
"""

PUBLISH = "return redis.call('SPUBLISH', KEYS[1], ARGV[1] or '')"

LIST = """#!lua
local seen = {}
for i = 1, #ARGV, 2 do
    if seen[ARGV[i]] or redis.call('HEXISTS', KEYS[1], ARGV[i]) == 1 then return (i + 1) / 2 end
    seen[ARGV[i]] = true
end
for i = 1, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end
return 0
"""

LIST_ONLY_AS = """#!lua
local id, folded, entry = unpack(ARGV)
local function is_ours(found) return string.find(found, ',"' .. id .. '"]', 1, true) end
local holder = redis.call('HGET', KEYS[1], folded)
if holder and not is_ours(holder) then return end
local all = redis.call('HGETALL', KEYS[1])
for i = 1, #all, 2 do
    if is_ours(all[i + 1]) then redis.call('HDEL', KEYS[1], all[i]) end
end
redis.call('HSET', KEYS[1], folded, entry)
"""

SET_IF_SAME_EPOCH = """#!lua
if redis.call('HGET', KEYS[1], 'epoch') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], unpack(ARGV, 2))
return 1
"""

ATTEND = """#!lua
local node, seats, seconds = unpack(ARGV)
local now, everyone = tonumber(redis.call('TIME')[1]), {}
local before = redis.call('HGET', KEYS[1], node)
redis.call('HSET', KEYS[1], node, (now + seconds) .. ' ' .. seats)
redis.call('EXPIRE', KEYS[1], seconds)
if not before or before:match(' (.*)') ~= seats then redis.call('SPUBLISH', KEYS[2], 'attendance ' .. node) end
local all = redis.call('HGETALL', KEYS[1])
for i = 1, #all, 2 do
    local expires, theirs = all[i + 1]:match('(%d+) (.*)')
    if tonumber(expires) < now then redis.call('HDEL', KEYS[1], all[i]) else table.insert(everyone, theirs) end
end
return everyone
"""

LEASE = """#!lua
local owner = redis.call('GET', KEYS[1])
if owner and owner ~= ARGV[1] then return 0 end
if ARGV[2] == '0' then redis.call('DEL', KEYS[1]) return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
return 1
"""
