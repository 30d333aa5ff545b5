// Two threads that each make 12 deposits: as a program for --explore, and a function for explore().
#import <Foundation/Foundation.h>
#include <pthread.h>

@interface Account : NSObject
@property long balance;
@end
@implementation Account
@end

void deposit(Account *account)
{
    for (int i = 0; i < 12; i++)
        account.balance += 1;
}

static void *deposit_safely(void *context)
{
    Account *account = (__bridge Account *)context;
    for (int i = 0; i < 12; i++)
        @synchronized(account) {
            account.balance += 1;
        }
    return NULL;
}

int main(void)
{
    Account *account = [Account new];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, deposit_safely, (__bridge void *)account);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return account.balance != 24;
}
