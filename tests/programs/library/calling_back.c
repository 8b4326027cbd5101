/* A library that calls its host while the system's loader holds its lock. */
void while_loading(void);

__attribute__((constructor)) static void call_host(void)
{
    while_loading();
}
