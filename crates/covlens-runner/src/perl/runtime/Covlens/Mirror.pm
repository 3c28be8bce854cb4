# Lets the files of a mirror record their hits, in whatever program loads them.
package Covlens::Mirror;

my $is_started;

# Each file calls this before its first statement. Texts come as hexadecimal digits.
sub announce {
    my %source = @_;
    $source{$_} = pack 'H*', $source{$_} for qw(path code default_folder);
    if ( !$is_started++ && !defined &{'Covlens::hit'} ) {
        my ($home) = __FILE__ =~ m{\A(.*)/}s;
        for my $file ( map { "$home/$_.pm" } qw(Files Log Probes) ) {
            require $file;
            delete $INC{$file};
        }
        Covlens::Log::start( $ENV{COVLENS_RUN} || $source{default_folder} );
        Covlens::Probes::start(0);
    }
    delete $INC{ +__FILE__ };
    Covlens::Probes::announce( \%source );
    return;
}

1;
