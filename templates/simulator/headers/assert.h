// Stands in for the C library's header, whose assert() would end the whole process. It may be included again.
#undef assert

#ifdef NDEBUG
#define assert(...) void(0)
#else
#define assert(...)        \
  ((__VA_ARGS__) ? void(0) \
                 : ::ws::simulator::abandon("assert(%s) fails at %s:%d", #__VA_ARGS__, __FILE__, __LINE__))
#endif
