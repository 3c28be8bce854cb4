# What the binary says about this run.
package Covlens::Manifest;

my $FIRST_SLOT = 8;

my ( $folder, %settings, %sources_named );

sub read_from {
    ($folder) = @_;
    my $next_slot = $FIRST_SLOT;
    for my $message ( Covlens::Files::messages("$folder/manifest") ) {
        my ( $kind, @fields ) = @{$message};
        if ( $kind ne 'file' ) {
            $settings{$kind} = $fields[0];
        }
        elsif ( $fields[0] eq 'perl' ) {
            my %source = ( first_slot => $next_slot );
            @source{qw(language path probe_count size checksum code)} = @fields;
            $next_slot += $source{probe_count};
            push @{ $sources_named{ Covlens::Files::name_of( $source{path} ) } }, \%source;
        }
    }
    return defined $settings{root};
}

sub run_folder { return $folder }

sub setting {
    my ($name) = @_;
    return $settings{$name};
}

# The sources whose file has the same name as this one.
sub namesakes {
    my ($path) = @_;
    return @{ $sources_named{ Covlens::Files::name_of($path) } // [] };
}

1;
