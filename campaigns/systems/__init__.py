"""One package for each game's campaign. `armoury.systems` loads these modules of it by name.

| Module | Has | A subclass of |
| `tables` | `Figures`, `Tables` | `CampaignFigures` and `CampaignRules`, in `armoury` |
| `rules` | `Rules` | `warbands.campaign_system.CampaignSystem` |
| `steps` | `Steps` | `campaigns.sequence.play.Play` |
| `pages` | `Pages` | `campaigns.system_pages.SystemPages` |

Its templates are in `templates/campaigns/systems/`.
"""
